"""What the hook log said about the hooks themselves: when each last ran, and how it failed."""

import sqlite3
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from muster.base import clock
from muster.base.database import Schema

if TYPE_CHECKING:
    from sqlite_utils import Database

SCHEMA = Schema("hooks")
FAILURES_KEPT = timedelta(days=30)

_FAILURE = ("id", "at", "agent", "session", "event", "error")


@SCHEMA.step
def m001_hook_runs(db: "Database") -> None:
    db.table("hook_runs").create({"agent": str, "last_evaluation": str}, pk="agent")
    db.table("hook_failures").create(dict.fromkeys(_FAILURE, str), pk="id")


def take_in(db: sqlite3.Connection, records: Iterable[Mapping[str, Any]]) -> None:
    horizon = clock.stamp(clock.horizon())
    db.execute("DELETE FROM hook_runs WHERE last_evaluation > ?", [horizon])
    for record in records:
        if record["kind"] == "evaluation" and record["at"] <= horizon:
            db.execute(
                "INSERT INTO hook_runs VALUES (:agent, :at) ON CONFLICT (agent)"
                " DO UPDATE SET last_evaluation = max(last_evaluation, :at)",
                record,
            )
        elif record["kind"] == "failure":
            values = [str(record.get(column, "")) for column in _FAILURE]
            db.execute("INSERT OR IGNORE INTO hook_failures VALUES (?, ?, ?, ?, ?, ?)", values)
    db.execute("DELETE FROM hook_failures WHERE at < ?", [clock.stamp(clock.now() - FAILURES_KEPT)])


def last_evaluations(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT agent, last_evaluation FROM hook_runs").fetchall())


def stored_failures(db: sqlite3.Connection) -> list[dict[str, str]]:
    return [dict(row) for row in db.execute("SELECT * FROM hook_failures")]


def commands_since(db: sqlite3.Connection, agent: str, stamp: str) -> dict[str, int]:
    """Each session's shell commands in turns begun after this time. A live hook logged them all."""
    rows = db.execute(
        "SELECT t.session, count(*) FROM turns t JOIN calls c ON c.turn = t.id"
        " WHERE t.at > ? AND t.at <= ? AND t.agent = ? AND c.action = 'run'"
        " AND c.outcome IN ('ok', 'failed') GROUP BY t.session",
        [stamp, clock.stamp(clock.horizon()), agent],
    )
    return dict(rows.fetchall())
