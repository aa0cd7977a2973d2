"""What was recorded after decisions.db was lost, added to the restored record."""

import json
import sqlite3
from pathlib import Path

from muster.base.database import opened, writing
from muster.base.redact import redact
from muster.decisions import record
from muster.golden import trends
from muster.vault.routing import journal

_SCHEMAS = (record.SCHEMA, journal.SCHEMA, trends.SCHEMA)
Row = dict[str, object]


def add_fresh_start(restored: Path, fresh: Path) -> None:
    """Both numbered their rows from one, so the later rows get new numbers."""
    with opened(restored, *_SCHEMAS) as db, opened(fresh, *_SCHEMAS) as later, writing(db):
        known = {_identity(dict(row)) for row in db.execute("SELECT * FROM decisions")}
        numbers: dict[object, int] = {}
        for row in _rows(later, "decisions"):
            if _identity(row) not in known:
                undoes = numbers.get(row["undoes"], row["undoes"])
                numbers[row["id"]] = _add(db, "decisions", row | {"id": None, "undoes": undoes})
        for table in ("answers", "changes"):
            for row in _rows(later, table):
                if number := numbers.get(row["decision"]):
                    _add(db, table, _renumbered(row, numbers) | {"id": None, "decision": number})
        _add_routing(db, later)
        graded = {(row["vault"], row["at"]) for row in _rows(db, "eval_runs")}
        for row in _rows(later, "eval_runs"):
            if (row["vault"], row["at"]) not in graded:
                _add(db, "eval_runs", row | {"id": None})


def _add_routing(db: sqlite3.Connection, later: sqlite3.Connection) -> None:
    known = {(row["id"], row["at"]) for row in _rows(db, "routing_runs")}
    runs = [row for row in _rows(later, "routing_runs") if (row["id"], row["at"]) not in known]
    numbers = {row["id"]: _add(db, "routing_runs", row | {"id": None}) for row in runs}
    for table in ("routing_facts", "routing_images"):
        for row in _rows(later, table):
            if number := numbers.get(row["run"]):
                _add(db, table, row | {"run": number})
    for row in _rows(later, "routing_waits"):
        _add(db, "routing_waits", row)


def _renumbered(row: Row, numbers: dict[object, int]) -> Row:
    """Two kinds of answer are about a decision, by its number."""
    if row.get("kind") not in ("kept", record.AGENT_ACT):
        return row
    prefix, dash, old = str(row["item"]).rpartition("-")
    detail = json.loads(str(row["detail"]))
    if "decision" in detail:
        detail["decision"] = numbers.get(detail["decision"], detail["decision"])
    new = numbers.get(int(old), old) if old.isdigit() else old
    return row | {"item": f"{prefix}{dash}{new}", "detail": json.dumps(detail)}


def _identity(decision: Row) -> tuple[object, ...]:
    return decision["id"], decision["at"], redact(str(decision["summary"]))


def _rows(db: sqlite3.Connection, table: str) -> list[Row]:
    return [dict(row) for row in db.execute(f'SELECT * FROM "{table}" ORDER BY rowid')]


def _add(db: sqlite3.Connection, table: str, row: Row) -> int:
    names, slots = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
    added = db.execute(
        f'INSERT OR REPLACE INTO "{table}" ({names}) VALUES ({slots})', [*row.values()]
    )
    return added.lastrowid or 0
