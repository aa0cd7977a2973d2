"""Reading back the commands that failed and were mended. `recoveries.py` finds them."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from muster.history.lookups import present_project


class Mended(NamedTuple):
    key: str
    """The same for one mistake in any session. It is log text."""
    turn: str
    session: str
    failed_call: str
    failed: str
    fixed: str
    error: str
    at: str


_COLUMNS = "r.key, r.turn, r.session, r.failed_call, r.failed, r.fixed, r.error"
_WITH_TURNS = "recoveries r JOIN turn_view t ON t.id = r.turn"


def recurring_keys(db: sqlite3.Connection, most: int) -> list[tuple[str, str]]:
    """The project and key of those seen in two sessions or more, the most frequent first."""
    rows = db.execute(
        "SELECT project, key FROM recoveries GROUP BY project, key"
        " HAVING count(DISTINCT session) > 1 ORDER BY count(DISTINCT session) DESC LIMIT ?",
        [most],
    )
    return [(project, key) for project, key in rows]


def latest_in_each_session(db: sqlite3.Connection, project: str, key: str) -> list[Mended]:
    """Newest first."""
    rows = db.execute(
        f"SELECT {_COLUMNS}, max(t.at) AS latest FROM {_WITH_TURNS}"
        " WHERE r.project = ? AND r.key = ? GROUP BY r.session ORDER BY latest DESC",
        [project, key],
    )
    return list(map(Mended._make, rows))


def mended_in(db: sqlite3.Connection, project: str) -> Iterator[Mended]:
    """No project means all of them."""
    rows = db.execute(
        f"SELECT {_COLUMNS}, t.at FROM {_WITH_TURNS} WHERE ?1 IN ('', r.project) OR r.project = ?2",
        [project, present_project(db, project)],
    )
    return map(Mended._make, rows)
