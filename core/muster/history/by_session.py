"""Working through stored sessions a few at a time, in worker processes if there are many."""

import sqlite3
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from muster.base.workers import Workers
from muster.history.roll import opened_as_it_is

WORTH_WORKERS = 200
"""Sessions. Most are short, and the long ones are announced by the size of their logs."""

_AT_A_TIME = 5

Named = TypeVar("Named")
Found = TypeVar("Found")


def work_through(
    db: sqlite3.Connection,
    workers: Workers | None,
    sessions: Sequence[Named],
    read: Callable[[sqlite3.Connection, Sequence[Named]], Found],
    take: Callable[[Found], None],
) -> None:
    """`read` may run in a worker, so it writes nothing and needs only what has been committed."""
    lots = [sessions[n : n + _AT_A_TIME] for n in range(0, len(sessions), _AT_A_TIME)]
    if workers and len(sessions) > WORTH_WORKERS:
        workers.start()
    if workers and workers.running:
        path = db.execute("PRAGMA database_list").fetchone()["file"]
        workers.run(partial(_read_lot, path, read), lots, take)
    else:
        for lot in lots:
            take(read(db, lot))


def _read_lot(
    path: str,
    read: Callable[[sqlite3.Connection, Sequence[Named]], Found],
    lot: Sequence[Named],
    give: Callable[[Found], None],
) -> None:
    with opened_as_it_is(Path(path)) as db:
        give(read(db, lot))
