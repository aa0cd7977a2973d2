"""Redacting decisions.db with today's patterns. An earlier Muster copied the inbox into it."""

import sqlite3
from pathlib import Path

from muster.base.database import compacted, opened, writing
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.redacted_value import redacted_value
from muster.vault.folder import INBOX
from muster.vault.inbox_secrets import masked
from muster.vault.routing import journal

# A confirmed clause or rule counts only while it equals its file, word for word.
_AS_CONFIRMED = {"answers": "kind IN ('ledger-entry', 'guard-rule')"}
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*sqlite_*'"


def redact_decisions(home: Home) -> bool:
    """Down to the free pages. False if a reader held the old ones."""
    with opened(home.decisions_db, durable=True) as db:
        db.execute("PRAGMA secure_delete=ON")
        with writing(db):
            for (table,) in db.execute(_TABLES).fetchall():
                _redact_table(db, table)
        return compacted(db)


def _redact_table(db: sqlite3.Connection, table: str) -> None:
    rows = f'SELECT rowid AS "#", * FROM "{table}" WHERE NOT ({_AS_CONFIRMED.get(table, 0)})'
    changes = []
    for row in map(dict, db.execute(rows)):
        clean = {column: redacted_value(value) for column, value in row.items()}
        if "before" in row and "after" in row:
            clean |= _images(Path(row.get("path") or row["file"]), row["before"], row["after"])
        if new := {column: value for column, value in clean.items() if value != row[column]}:
            changes.append((row["#"], row.get("run"), new))
    for rowid, run, new in changes:
        if table.startswith("routing_") and run and not journal.close_for_good(db, run):
            continue
        columns = ", ".join(f'"{column}" = ?' for column in new)
        update = f'UPDATE OR REPLACE "{table}" SET {columns} WHERE rowid = ?'
        db.execute(update, [*new.values(), rowid])


def _images(path: Path, before: bytes | None, after: bytes | None) -> dict[str, bytes | None]:
    """Outside the inbox, an undo must never write a mask where the person's own line stood."""
    try:
        was, became = (masked(Document.of(path, raw)).raw for raw in (before, after))
    except MusterError:  # not text
        return {}
    secret_lines = set((before or b"").splitlines()) - set((was or b"").splitlines())
    if path.name != INBOX and not secret_lines <= set((after or b"").splitlines()):
        return {}
    return {"before": was, "after": became}
