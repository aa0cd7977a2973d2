"""Firings with identical commands grouped, and what the person said of each group."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.shells.command import SUBSTITUTION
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
    project: str = ""
    """Set when it holds only that project's firings, which have a label of their own."""
    apart: tuple[str, ...] = ()
    """The projects whose firings it leaves to such groups."""

    @property
    def id(self) -> str:
        return f"{self.key}@{self.project}" if self.project else self.key

    @property
    def shown(self) -> str:
        """The gist, without the splitter's stand-in, which reads as something that was typed."""
        return self.gist.replace(SUBSTITUTION, "…")

    def covers(self, project: str) -> bool:
        return project == self.project if self.project else project not in self.apart

    @property
    def open(self) -> bool:
        """A real block is always put to the person, whatever they said of its like before."""
        return self.label is None or self.blocked_since_label


def judged_groups(home: Home, db: sqlite3.Connection) -> list[FiringGroup]:
    """Those that the person labelled or the hook blocked: few, however long the history."""
    labels, found = latest(home, "firing"), []
    local: dict[str, list[str]] = {}
    for key, _, project in (id.partition("@") for id in labels):
        local.setdefault(key, []).extend([project] if project else [])
    for row in db.execute(
        f"{_GROUPS} WHERE key IN"
        " (SELECT value FROM json_each(?) UNION SELECT key FROM firing_groups WHERE blocked)"
        " ORDER BY firings DESC, last DESC",
        [json.dumps(list(local))],
    ):
        for group in _divided(db, FiringGroup(*row), local.get(row["key"], [])):
            said = labels.get(group.id)
            label = FiringLabel(said.answer) if said else None
            again = group.blocked > (said.detail.get("blocked", 0) if said else 0)
            found.append(replace(group, label=label, blocked_since_label=again))
    return found


def _divided(db: sqlite3.Connection, whole: FiringGroup, projects: list[str]) -> list[FiringGroup]:
    own = [part for part in _by_project(db, whole) if part.project in projects] if projects else []
    rest = replace(
        whole,
        firings=whole.firings - sum(part.firings for part in own),
        blocked=whole.blocked - sum(part.blocked for part in own),
        apart=tuple(part.project for part in own),
    )
    return [group for group in (*own, rest) if group.firings]


def _by_project(db: sqlite3.Connection, group: FiringGroup) -> list[FiringGroup]:
    rows = db.execute(
        "SELECT project, count(*), sum(blocked) FROM firings WHERE rule = ? AND key = ?"
        " GROUP BY project ORDER BY 2 DESC",
        [group.rule, group.key],
    )
    return [
        FiringGroup(group.key, group.rule, group.gist, firings, blocked, project=project)
        for project, firings, blocked in rows
        if project and group.covers(project)
    ]


def by_project(home: Home, group: FiringGroup) -> list[FiringGroup]:
    """Its parts, each of which can be labelled alone. The busiest first."""
    with history_db(home, SCHEMA) as db:
        return _by_project(db, group)


def in_project(home: Home, group: FiringGroup, name: str) -> FiringGroup:
    parts = by_project(home, replace(group, apart=()))
    for spelling in (str, project_name):
        found = [part for part in parts if spelling(part.project).lower() == name.strip().lower()]
        if len(found) == 1:
            return found[0]
    raise MusterError(
        f"{name!r} is not one project in which that command ran",
        hint=f"It ran in: {', '.join(part.project for part in parts)}",
    )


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
            "SELECT * FROM firings WHERE rule = ? AND key = ? ORDER BY blocked DESC, at DESC",
            [group.rule, group.key],
        )
        return [*islice((Firing(**row) for row in rows if group.covers(row["project"])), limit)]


def turn_of_group(home: Home, group: FiringGroup) -> str:
    """The turn of its first firing that is in a stored conversation."""
    with history_db(home, SCHEMA) as db:
        calls = db.execute(
            "SELECT call, project FROM firings WHERE rule = ? AND key = ?"
            " ORDER BY blocked DESC, at DESC",
            [group.rule, group.key],
        )
        for call, project in calls:
            if call and group.covers(project) and (turn := turn_of_call(db, call)):
                return turn
    raise MusterError("That conversation is not stored yet", hint="Run `muster mine`.")


def find_group(known: list[FiringGroup], key: str) -> FiringGroup:
    """By its key, or the part after the colon."""
    found = [group for group in known if key in (group.id, group.id.partition(":")[2])]
    if len(found) != 1:
        raise MusterError(
            f"{key!r} is not the id of one group of firings",
            hint="`muster guard firings` lists the ids.",
        )
    return found[0]


def label(home: Home, group: FiringGroup, said: FiringLabel) -> None:
    answer = Answer("firing", group.id, said, {"blocked": group.blocked})
    where = f" in {project_name(group.project)}" if group.project else ""
    decide(home, f"Labelled a firing of {group.rule} as {said}{where}", answer)
