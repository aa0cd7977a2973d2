"""Each time a hook carried a clause into a session."""

import sqlite3
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from muster.base.database import Schema

if TYPE_CHECKING:
    from sqlite_utils import Database

SCHEMA = Schema("ledger")
_COLUMNS = ("id", "at", "agent", "session", "clause", "event")


@SCHEMA.step
def m001_carries(db: "Database") -> None:
    db.table("carries").create(dict.fromkeys(_COLUMNS, str), pk="id")
    db.table("carries").create_index(["clause"])


def take_in(db: sqlite3.Connection, records: Iterable[Mapping[str, Any]]) -> None:
    """Store the hook log's carry records. One that arrives twice counts once."""
    db.executemany(
        f"INSERT OR IGNORE INTO carries ({', '.join(_COLUMNS)}) VALUES (?, ?, ?, ?, ?, ?)",
        ([str(record.get(column, "")) for column in _COLUMNS] for record in records),
    )


def carried_into(db: sqlite3.Connection, ref: str) -> dict[str, str]:
    """The sessions that this clause was carried into, each with the first time."""
    rows = db.execute("SELECT session, min(at) FROM carries WHERE clause = ? GROUP BY 1", (ref,))
    return dict(rows.fetchall())
