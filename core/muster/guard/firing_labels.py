"""Firings with identical commands grouped, and what the person said of each group."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.decisions.record import Answer, decide, latest
from muster.guard.firings import SCHEMA
from muster.guard.replay import Firing
from muster.history.lookups import turn_of_call
from muster.history.store import history_db

_GROUPS = "SELECT key, rule, gist, firings, blocked FROM firing_groups"


class FiringLabel(StrEnum):
    RIGHT = "right"
    """Stopping this command would have been right."""
    WRONG = "wrong"
    UNSURE = "unsure"


@dataclass(frozen=True, slots=True)
class FiringGroup:
    key: str
    rule: str
    gist: str
    firings: int
    blocked: int
    """How many of them the hook really stopped."""
    label: FiringLabel | None = None
    blocked_since_label: bool = False

    @property
    def open(self) -> bool:
        """A real block is always put to the person, whatever they said of its like before."""
        return self.label is None or self.blocked_since_label


def judged_groups(home: Home, db: sqlite3.Connection) -> list[FiringGroup]:
    """Those that the person labelled or the hook blocked: few, however long the history."""
    labels, found = latest(home, "firing"), []
    for key, rule, gist, firings, blocked in db.execute(
        f"{_GROUPS} WHERE key IN"
        " (SELECT value FROM json_each(?) UNION SELECT key FROM firing_groups WHERE blocked)"
        " ORDER BY firings DESC, last DESC",
        [json.dumps(list(labels))],
    ):
        said = labels.get(key)
        label = FiringLabel(said.answer) if said else None
        again = blocked > (said.detail.get("blocked", 0) if said else 0)
        found.append(FiringGroup(key, rule, gist, firings, blocked, label, again))
    return found


def other_groups(
    db: sqlite3.Connection, rule: str, judged: set[str], words: list[str]
) -> Iterator[FiringGroup]:
    """The rest of a rule's groups that hold these words, the most frequent first."""
    for row in db.execute(f"{_GROUPS} WHERE rule = ? ORDER BY firings DESC, last DESC", [rule]):
        if row["key"] not in judged and holds(rule, row["gist"], words):
            yield FiringGroup(*row)


def holds(rule: str, gist: str, words: list[str]) -> bool:
    return all(map(f"{rule} {gist}".casefold().__contains__, words))


def firings_of(home: Home, group: FiringGroup, limit: int) -> list[Firing]:
    """Blocks first, then the latest."""
    with history_db(home, SCHEMA) as db:
        rows = db.execute(
            "SELECT * FROM firings WHERE rule = ? AND key = ?"
            " ORDER BY blocked DESC, at DESC LIMIT ?",
            [group.rule, group.key, limit],
        )
        return [Firing(**row) for row in rows]


def turn_of_group(home: Home, group: FiringGroup) -> str:
    """The turn of its first firing that is in a stored conversation."""
    with history_db(home, SCHEMA) as db:
        calls = db.execute(
            "SELECT call FROM firings WHERE rule = ? AND key = ? ORDER BY blocked DESC, at DESC",
            [group.rule, group.key],
        )
        for (call,) in calls:
            if call and (turn := turn_of_call(db, call)):
                return turn
    raise MusterError("That conversation is not stored yet", hint="Run `muster mine`.")


def find_group(known: list[FiringGroup], key: str) -> FiringGroup:
    """By its key, or the part after the colon."""
    found = [group for group in known if key in (group.key, group.key.partition(":")[2])]
    if len(found) != 1:
        raise MusterError(
            f"{key!r} is not the id of one group of firings",
            hint="`muster guard firings` lists the ids.",
        )
    return found[0]


def label(home: Home, group: FiringGroup, said: FiringLabel) -> None:
    answer = Answer("firing", group.key, said, {"blocked": group.blocked})
    decide(home, f"Labelled a firing of {group.rule} as {said}", answer)
