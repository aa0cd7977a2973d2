"""The record of the last import, for the doctor and the empty screen."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from datetime import datetime

from muster.base import clock
from muster.base.home import Home
from muster.history import store
from muster.logs.log import LogProblem

NAMED_PROBLEMS = 50


@dataclass(slots=True)
class LastImport:
    at: datetime
    files: int = 0
    """New or changed logs that were read."""
    skipped_records: int = 0
    unreadable_files: int = 0
    problems: list[LogProblem] = field(default_factory=list)
    """The first of the skipped records and unreadable files. None quotes a log."""
    silent: list[str] = field(default_factory=list)
    """Agents whose newest logs were not empty, yet gave no message: has their format changed?"""


def last_import(home: Home) -> LastImport | None:
    if not home.history_db.exists():
        return None
    with store.history_db(home) as db:
        return recorded(db)


def recorded(db: sqlite3.Connection) -> LastImport | None:
    if not (stored := json.loads(store.recall(db, "last import") or "null")):
        return None
    problems = [LogProblem(*problem) for problem in stored["problems"]]
    return LastImport(**stored | {"at": datetime.fromisoformat(stored["at"]), "problems": problems})


def record(db: sqlite3.Connection, run: LastImport) -> None:
    store.remember(db, "last import", json.dumps(asdict(run) | {"at": clock.stamp(run.at)}))
