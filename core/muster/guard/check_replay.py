"""Replaying the rules that need evidence.

The guard may not import `detect`, so `check_rules` passes in the function that reads it.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from muster.base.database import writing
from muster.base.home import Home
from muster.base.ids import text_id
from muster.guard.firings import SCHEMA, store_firings
from muster.guard.replay import Firing, Logged, Replay, firing_of
from muster.guard.rule import Rule
from muster.guard.scope import applies
from muster.history.store import changed_sessions, history_db, recall, remember, revision

_STATE = "guard checks"


class Occasion(NamedTuple):
    """One time that a rule's command ran, or its claim was made, and could be judged."""

    rule: str
    session: str
    at: str
    call: str
    """For a claim, the last call before it."""
    command: str
    """The command line, or the claim."""
    shell: str
    """Empty for a claim."""
    gist: str
    """How it fell short, in words that like firings share. Empty when it did not."""
    why: str


Reading = Callable[[sqlite3.Connection, Sequence[Rule], str, tuple[str, ...]], Iterable[Occasion]]
"""A session's occasions under these rules, given its project's keys."""


class CheckReplay(Replay):
    def __init__(self, db: sqlite3.Connection, rules: Sequence[Rule], reading: Reading) -> None:
        super().__init__(db, rules)
        self._reading = reading
        self.occasions: list[Occasion] = []
        """Of every session replayed so far."""

    def _logged(self, blank: Firing, calls: list[sqlite3.Row], keys: tuple[str, ...]) -> Logged:
        rules = [rule for rule in self._rules.values() if applies(rule, *keys)]
        found = list(self._reading(self._db, rules, blank.session, keys)) if rules else []
        self.occasions += found
        refs = {call["id"]: call["ref"] for call in calls}
        logged: Logged = {}
        for one in filter(lambda one: one.gist, found):
            ref = refs.get(one.call, "") if one.shell else ""
            firing = firing_of(blank, one._asdict(), one.rule, one.gist, one.call)
            logged[ref, one.rule, f"{one.call} {one.at}"] = replace(firing, why=one.why)
        return logged

    def _seen_live(
        self, blank: Firing, row: sqlite3.Row, rule: str, keys: tuple[str, ...], *, stored: bool
    ) -> Firing | None:
        """The whole log knows more than the hook did, but a real block is always shown."""
        finding = json.loads(row["findings"]).get(rule)
        if not finding or (stored and row["denied"] != rule):
            return None
        if row["shell"] and not self._live_gist(row, rule, keys):
            return None
        return replace(firing_of(blank, row, rule, finding[0]), why=finding[1])


def refresh_check_firings(
    home: Home, rules: Sequence[Rule], version: str, reading: Reading
) -> None:
    """Replay what changed. `version` changes with the reading."""
    now = {
        r.id: text_id(repr((version, r.match, r.exceptions, r.projects, r.requires, r.claim)))
        for r in rules
    }
    with history_db(home, SCHEMA) as db:
        if _replayed(db) == _reached(db, now) or not (now or _replayed(db)[0]):
            return
        with writing(db):
            _refresh(db, rules, now, reading)


def _replayed(db: sqlite3.Connection) -> tuple[dict[str, str], int, str]:
    versions, history, evaluations = json.loads(recall(db, _STATE) or '[{}, 0, ""]')
    return versions, history, evaluations


def _reached(db: sqlite3.Connection, versions: dict[str, str]) -> tuple[dict[str, str], int, str]:
    query = "SELECT count(*), max(at) FROM evaluations WHERE findings != '{}'"
    return versions, revision(db), repr(tuple(db.execute(query).fetchone()))


def _refresh(
    db: sqlite3.Connection, rules: Sequence[Rule], now: dict[str, str], reading: Reading
) -> None:
    (before, history, evaluations), reached = _replayed(db), _reached(db, now)
    new = [rule for rule in rules if before.get(rule.id) != now[rule.id]]
    kept = [rule for rule in rules if rule not in new]
    changed = set(changed_sessions(db, history)) if kept else set()
    if kept and evaluations != reached[2]:
        live = db.execute("SELECT session FROM evaluations WHERE findings != '{}'")
        changed.update(session for (session,) in live)
    outdated = [(id,) for id, version in before.items() if now.get(id) != version]
    for column, values in (("rule", outdated), ("session", [(one,) for one in changed])):
        db.executemany(f"DELETE FROM firings WHERE {column} = ? AND why != ''", values)
        db.executemany(f"DELETE FROM occasions WHERE {column} = ?", values)
    whole, part = CheckReplay(db, new, reading), CheckReplay(db, kept, reading)
    store_firings(db, whole.everything() if new else ())
    store_firings(db, (firing for session in changed for firing in part.session(session).firings))
    db.executemany(
        "INSERT INTO occasions VALUES (?, ?, ?, ?)",
        [(x.rule, x.session, x.at, not x.gist) for x in whole.occasions + part.occasions],
    )
    remember(db, _STATE, json.dumps(reached))
