"""Redacting what is stored with today's patterns. The logs that it came from may be gone."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from muster.base.code_version import code_version
from muster.base.database import compacted, writing
from muster.history import saving, store
from muster.logs.trimming import without_secrets

# Rows are joined by these, and none holds what anyone wrote.
_IDS = frozenset({"id", "session", "turn", "call", "ref", "key", "project", "folder"})

_DropQuotes = Callable[[sqlite3.Connection, Collection[str]], None]


class _Row(NamedTuple):
    table: str
    rowid: int
    texts: dict[str, str]


def is_current(db: sqlite3.Connection) -> bool:
    return store.recall(db, _stamp()) is not None


def _stamp() -> str:
    """One for each version, or two machines would take turns at the snapshots that they share."""
    return f"redacted {code_version('muster.base.redact')}"


def redact_stored(db: sqlite3.Connection, drop_quotes: _DropQuotes) -> None:
    """Every table of one copy of history.db, down to the free pages.

    The copy may be an old snapshot. If this is cut short, the next call finishes it. Findings go
    by `drop_quotes`, since a quotation may have cut a secret off from its name.
    """
    if db.execute("SELECT 1 FROM sessions").fetchone():
        db.execute("PRAGMA secure_delete=ON")
        with writing(db):
            changed = _rewrite(db, list(_rows_to_change(db)))
            drop_quotes(db, changed)
            saving.mark_changed(db, changed)
            saving.compact_index(db)
        if not compacted(db):
            return
    store.remember(db, _stamp(), "yes")


def _rewrite(db: sqlite3.Connection, rows: list[_Row]) -> set[str]:
    """Gives the sessions whose turns or calls changed."""
    sessions, turns = set(), set()
    for table, rowid, texts in rows:
        columns = ", ".join(f'"{column}" = ?' for column in texts)
        db.execute(f'UPDATE "{table}" SET {columns} WHERE rowid = ?', [*texts.values(), rowid])
        if turn := {"turns": "id", "calls": "turn"}.get(table):
            row = db.execute(f"SELECT session, {turn} FROM {table} WHERE rowid = ?", [rowid])
            session, turn_id = row.fetchone()
            sessions.add(session)
            turns.add(turn_id)
    saving.index_turns(db, turns)
    return sessions


def _rows_to_change(db: sqlite3.Connection) -> Iterator[_Row]:
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'turns_fts*'"
    for (table,) in db.execute(f"{tables} AND sql NOT LIKE '%WITHOUT ROWID'").fetchall():
        named = db.execute("SELECT name FROM pragma_table_info(?) WHERE NOT pk", [table])
        columns = [name for (name,) in named if name not in _IDS]
        listed = "".join(f', "{column}"' for column in columns)
        for rowid, *values in db.execute(f'SELECT rowid{listed} FROM "{table}"'):
            texts = {
                column: clean
                for column, value in zip(columns, values, strict=True)
                if isinstance(value, str) and len(value) > 7 and (clean := _clean(value)) != value
            }
            if texts:
                yield _Row(table, rowid, texts)


def _clean(text: str) -> str:
    """JSON stays JSON."""
    if (clean := without_secrets(text)) != text and _is_json(text) and not _is_json(clean):
        return json.dumps(_clean_inside(json.loads(text)))
    return clean


def _clean_inside(value: object) -> object:
    if isinstance(value, dict):
        return {key: _clean_inside(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_clean_inside(inner) for inner in value]
    return without_secrets(value) if isinstance(value, str) else value


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
