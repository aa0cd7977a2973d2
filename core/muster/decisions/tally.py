"""When the person last decided something, kept outside decisions.db so that a loss shows."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from muster.base.change import write_atomically
from muster.base.database import opened
from muster.base.errors import MusterError
from muster.base.home import Home

_AT = "SELECT count(*) FROM decisions WHERE by_person AND at = ?"


def keep_tally(home: Home, db: sqlite3.Connection, *, afresh: bool = False) -> None:
    """A moment that the database lacks stays in the tally, unless it is begun `afresh`."""
    tally = {} if afresh else {at: n for at, n in _tally(home).items() if _lacks(db, at, n)}
    last = db.execute("SELECT at FROM decisions WHERE by_person ORDER BY id DESC").fetchone()
    if last:
        tally.setdefault(last[0], db.execute(_AT, [last[0]]).fetchone()[0])
    if tally != _tally(home):
        with suppress(MusterError, OSError):  # the decision itself is safe
            write_atomically(_file(home), json.dumps(tally).encode(), private=True)


def copy_tally(home: Home) -> None:
    """The copy stands in when the tally is lost along with decisions.db."""
    with suppress(MusterError, OSError):
        write_atomically(_copy(home), _file(home).read_bytes(), private=True)


def lost_decisions(home: Home) -> dict[str, int]:
    """The part of the tally that decisions.db lacks."""
    if not (tally := _tally(home)) or not home.decisions_db.exists():
        return tally
    with opened(home.decisions_db) as db:
        return {at: n for at, n in tally.items() if _lacks(db, at, n)}


def miss_decisions(home: Home, lost: Mapping[str, int]) -> None:
    write_atomically(_file(home), json.dumps({**_tally(home), **lost}).encode(), private=True)


def lost_decision(home: Home) -> str | None:
    """The time of a decision that decisions.db lacks."""
    return max(lost_decisions(home), default=None)


def _lacks(db: sqlite3.Connection, at: str, decisions: int) -> bool:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'decisions'").fetchone():
        return True
    return bool(db.execute(_AT, [at]).fetchone()[0] < decisions)


def _tally(home: Home) -> dict[str, int]:
    for path in (_file(home), _copy(home)):
        with suppress(OSError, ValueError, TypeError, AttributeError):
            return {at: int(n) for at, n in json.loads(path.read_bytes()).items()}
    return {}


def _file(home: Home) -> Path:
    return home.data / "last-decision.json"


def _copy(home: Home) -> Path:
    return home.data / "decisions-backed-up.json"
