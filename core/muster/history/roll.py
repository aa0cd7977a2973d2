"""The roll: which sessions history.db should hold, kept outside it so that a loss shows."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from muster.base.change import write_atomically
from muster.base.database import BUSY_SECONDS
from muster.base.home import Home
from muster.base.locks import locked

TurnCounts = Mapping[str, int]
"""By session."""

_OWN = """
    SELECT session, CASE WHEN lossy THEN 1 ELSE
        (SELECT count(*) FROM turns t WHERE t.session = s.session) END FROM sessions s
"""
_SHARED = """
    SELECT c.session, count(*) FROM copies c JOIN turns t ON t.id = c.turn
    WHERE t.session != c.session GROUP BY c.session
"""


@dataclass(slots=True)
class Roll:
    sessions: dict[str, int]
    struck_off: set[str]
    """Forgotten or given up. A snapshot that still has one does not put it back."""

    def call(self, present: TurnCounts) -> None:
        """Note what history.db itself holds, which may be one that was struck off and is back."""
        self.struck_off -= present.keys()
        self.add(present)

    def add(self, counts: TurnCounts) -> None:
        for session in counts.keys() - self.struck_off:
            self.sessions[session] = max(self.sessions.get(session, 0), counts[session])

    def strike_off(self, sessions: Collection[str]) -> None:
        self.struck_off.update(sessions)
        for session in sessions:
            self.sessions.pop(session, None)


def turn_counts(db: sqlite3.Connection) -> dict[str, int]:
    """Counts that no import lowers: a fork's copies count, and a lossy log counts as one turn."""
    counts: dict[str, int] = dict(db.execute(_OWN).fetchall())
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'copies'").fetchone():
        for session, turns in db.execute(_SHARED):
            counts[session] = counts.get(session, 0) + turns
    return counts


def lacking(expected: TurnCounts, found: TurnCounts) -> set[str]:
    return {session for session, turns in expected.items() if found.get(session, -1) < turns}


@contextmanager
def opened_as_it_is(copy: Path) -> Iterator[sqlite3.Connection]:
    """A copy of history.db is neither created, nor migrated, nor moved when it is damaged."""
    if not copy.is_file():
        raise sqlite3.OperationalError("it is not there")
    # By its path: SQLite refuses the URI of a file on a Windows share.
    with closing(sqlite3.connect(copy, timeout=BUSY_SECONDS, isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        yield db


def counts_in(copy: Path) -> dict[str, int] | None:
    """None for one that cannot be read, which is never the same as an empty one."""
    try:
        with opened_as_it_is(copy) as db:
            db.execute("BEGIN")
            return turn_counts(db)
    except (sqlite3.DatabaseError, OSError):
        return None


def read_roll(home: Home) -> Roll:
    try:
        stored = json.loads(_file(home).read_bytes())
        sessions = {session: int(turns) for session, turns in stored["sessions"].items()}
        return Roll(sessions, set(stored["struck_off"]))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return Roll({}, set())  # the next import and backup make it again


@contextmanager
def changing_roll(home: Home) -> Iterator[Roll]:
    with locked(home, "roll"):
        roll = read_roll(home)
        before = Roll(dict(roll.sessions), set(roll.struck_off))
        yield roll
        if roll != before:
            text = json.dumps({"sessions": roll.sessions, "struck_off": sorted(roll.struck_off)})
            write_atomically(_file(home), text.encode(), private=True)


def _file(home: Home) -> Path:
    return home.data / "roll.json"
