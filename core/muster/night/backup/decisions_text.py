"""decisions.db as text that diffs well: a JSON line for each row, a file for each table."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from muster.base.database import FORMAT, opened
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.redact import redact
from muster.base.redacted_value import redacted_value

FOLDER = "decisions"
SCHEMA_FILE = f"{FOLDER}/schema.json"
DECISIONS_FILE = f"{FOLDER}/decisions.jsonl"


def dump(home: Home) -> dict[str, bytes]:
    """A table with a binary column holds whole files as they once were, and its rows stay out."""
    if not home.decisions_db.exists():
        return {}
    files: dict[str, bytes] = {}
    with opened(home.decisions_db) as db:
        db.execute("BEGIN")  # one moment, for every table
        objects = db.execute(
            "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite\\_%' ESCAPE '\\'"
            " ORDER BY type = 'index', name"
        ).fetchall()
        tables = [name for kind, name, _ in objects if kind == "table"]
        for table in tables:
            columns = db.execute("SELECT type FROM pragma_table_info(?)", (table,)).fetchall()
            if all(c["type"] != "BLOB" for c in columns):
                rows = db.execute(f"SELECT * FROM {_name(table)} ORDER BY rowid")
                files[f"{FOLDER}/{table}.jsonl"] = "".join(map(_line, rows)).encode()
        edits = "SELECT DISTINCT decision FROM changes ORDER BY 1"
        schema = {
            "format": db.execute("PRAGMA user_version").fetchone()[0],
            "create": [sql for _, _, sql in objects],
            "edited_files": [row[0] for row in db.execute(edits)] if "changes" in tables else [],
        }
    return files | {SCHEMA_FILE: f"{json.dumps(schema, indent=1)}\n".encode()}


def load(files: Mapping[str, bytes], target: Path) -> list[int]:
    """Build a new database. Returns the decisions whose edits of files cannot be undone now."""
    target.unlink(missing_ok=True)
    target.touch(mode=0o600)
    place = SCHEMA_FILE
    try:
        schema = json.loads(files[SCHEMA_FILE])
        if schema["format"] > FORMAT:
            raise MusterError("The backup was made by a newer Muster", hint="Upgrade Muster.")
        with closing(sqlite3.connect(target)) as db, db:
            for statement in schema["create"]:
                if not statement.startswith("CREATE "):
                    raise ValueError("a statement that creates nothing")
                db.execute(statement)
            db.execute(f"PRAGMA user_version={schema['format']:d}")
            for file in (f for f in files if f.startswith(f"{FOLDER}/") and f.endswith(".jsonl")):
                for number, line in enumerate(files[file].splitlines(), start=1):
                    place = f"{file}:{number}"
                    _insert(db, Path(file).stem, json.loads(line))
            db.commit()
            db.execute("PRAGMA journal_mode=WAL")
        return [int(number) for number in schema["edited_files"]]
    except (ValueError, KeyError, TypeError, AttributeError, sqlite3.DatabaseError) as error:
        raise MusterError(
            f"The backup's {place} is damaged: {error}",
            hint="Point a branch at an earlier commit of the backup, and restore with --branch.",
        ) from None


def continues(later: str, earlier: str) -> bool:
    """Whether one text of the decisions table holds every decision of another."""
    return _decisions(earlier) <= _decisions(later)


def _decisions(text: str) -> set[tuple[int, str, str]]:
    # Masked again, since a later Muster may know more kinds of secret.
    rows = (json.loads(line) for line in text.split("\n") if line)
    return {(row["id"], row["at"], redact(row["summary"])) for row in rows}


def _insert(db: sqlite3.Connection, table: str, row: dict[str, object]) -> None:
    names, slots = ", ".join(map(_name, row)), ", ".join("?" * len(row))
    db.execute(f"INSERT INTO {_name(table)} ({names}) VALUES ({slots})", tuple(row.values()))


def _line(row: sqlite3.Row) -> str:
    # Nobody can edit a secret out of an append-only record, so it would stop every backup.
    return json.dumps(redacted_value(dict(row)), ensure_ascii=False) + "\n"


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
