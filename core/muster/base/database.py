"""SQLite files: opening, migrating and writing, with failures a person can act on."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import private_folder

if TYPE_CHECKING:
    from sqlite_utils import Database

FORMAT = 2
"""Kept in `user_version`. A release that adds a migration raises it, and a test holds that."""

BUSY_SECONDS = 60

OLDEST_SQLITE = (3, 35)
"""An older one cannot read the stored triggers, and would call a sound database damaged."""

_idle: ContextVar[dict[Path, sqlite3.Connection]] = ContextVar("idle")


class Schema:
    """One package's tables. Steps only append: a released step is never edited."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.steps: dict[str, Callable[[sqlite3.Connection], None]] = {}

    def step(self, migrate: "Callable[[Database], None]") -> "Callable[[Database], None]":
        """A step written with sqlite-utils."""

        def apply(db: sqlite3.Connection) -> None:
            from sqlite_utils import Database

            migrate(Database(db, execute_plugins=False))

        self.steps[migrate.__name__] = apply
        return migrate

    def script(self, name: str, sql: str) -> None:
        """A step in SQL, for what a first import needs: sqlite-utils is slow to load."""

        def apply(db: sqlite3.Connection) -> None:
            statement = ""  # `executescript` would commit first
            for line in sql.splitlines(keepends=True):
                if sqlite3.complete_statement(statement := statement + line):
                    db.execute(statement)
                    statement = ""
            db.execute(statement)

        self.steps[name] = apply


@contextmanager
def opened(path: Path, *schemas: Schema, durable: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection for this thread, with these schemas up to date.

    `durable` waits for the disk at each commit: for what cannot be imported again.
    """
    idle, unchanged = _idle.get({}), False
    with _explained(path):
        db = idle.pop(path, None) or _connect(path)
        try:
            if _pending(db, path, schemas):
                _migrate(db, path, schemas)
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys=ON")
            db.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
            yield db
            unchanged = not (db.total_changes or db.in_transaction)
        finally:
            if not unchanged and path in idle:
                idle.pop(path).close()  # the file may be about to be set aside
            if not (unchanged and idle is _idle.get(None) and idle.setdefault(path, db) is db):
                db.close()


def _connect(path: Path) -> sqlite3.Connection:
    require_sqlite()
    private_folder(path.parent)
    if not path.exists():
        path.touch(mode=0o600)
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)


@contextmanager
def kept_open() -> Iterator[None]:
    """Readers within this share connections: opening one costs more than most queries."""
    token = _idle.set({})
    try:
        yield
    finally:
        for db in _idle.get().values():
            db.close()
        _idle.reset(token)


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise MusterError(
            f"Muster needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}: install Muster with `uv tool install --managed-python`"
        )


@contextmanager
def writing(db: sqlite3.Connection) -> Iterator[None]:
    """One transaction. It takes the write lock first, so that it waits rather than fails."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def compacted(db: sqlite3.Connection) -> bool:
    """Leave nothing that was deleted in the file or its log. False if a reader still holds it."""
    db.execute("VACUUM")
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def sqlite_address(path: Path, options: str) -> str:
    """SQLite refuses an address with a host, so that of a network share goes into the path."""
    address = path.absolute().as_uri().removeprefix("file:")
    return f"file:{address if address.startswith('///') else f'//{address}'}?{options}"


def _pending(
    db: sqlite3.Connection, path: Path, schemas: tuple[Schema, ...]
) -> list[tuple[Schema, str]]:
    applied: dict[str, set[str]] = {schema.name: set() for schema in schemas}
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'").fetchone():
        for name, step in db.execute("SELECT migration_set, name FROM _sqlite_migrations"):
            applied.setdefault(name, set()).add(step)
    unknown_steps = any(applied[schema.name] - schema.steps.keys() for schema in schemas)
    if unknown_steps or db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
        raise MusterError(
            f"{path} was written by a newer Muster, and was left untouched",
            hint="Upgrade Muster, or set MUSTER_HOME to another folder.",
        )
    steps = ((schema, step) for schema in dict.fromkeys(schemas) for step in schema.steps)
    return [(schema, step) for schema, step in steps if step not in applied[schema.name]]


def _migrate(db: sqlite3.Connection, path: Path, schemas: tuple[Schema, ...]) -> None:
    db.execute("PRAGMA page_size=16384")  # for a new file: tool output fills small pages badly
    _enable_wal(db)
    with writing(db):
        db.execute(
            "CREATE TABLE IF NOT EXISTS _sqlite_migrations"  # as sqlite-utils keeps it
            " (id INTEGER PRIMARY KEY, migration_set TEXT, name TEXT, applied_at TEXT)"
        )
        for schema, step in _pending(db, path, schemas):  # another process may have been first
            schema.steps[step](db)
            applied = [schema.name, step, clock.stamp()]
            db.execute("INSERT INTO _sqlite_migrations VALUES (NULL, ?, ?, ?)", applied)
        db.execute(f"PRAGMA user_version={FORMAT}")


def _enable_wal(db: sqlite3.Connection) -> None:
    # Changing the journal mode ignores the busy timeout when two new processes race.
    for _ in range(BUSY_SECONDS * 20):
        try:
            db.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.05)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) and is_damaged(path):
            raise _set_aside(path, error) from error
        hints = {
            sqlite3.SQLITE_FULL: "Free some disk space and try again; nothing stored was lost.",
            sqlite3.SQLITE_IOERR: "Check that the disk is healthy and not full, then try again.",
            sqlite3.SQLITE_READONLY: "Check its owner and permissions.",
            sqlite3.SQLITE_CANTOPEN: "Check its owner and permissions.",
            sqlite3.SQLITE_BUSY: "Another program is holding it. Close that and try again.",
        }
        if code in hints:
            raise MusterError(f"{path}: {error}", hint=hints[code]) from error
        raise


def is_damaged(path: Path) -> bool:
    """The error may have come from another database that was open at the same time."""
    db = sqlite3.connect(path, timeout=BUSY_SECONDS)
    try:
        return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    finally:
        db.close()


def _set_aside(path: Path, error: sqlite3.DatabaseError) -> MusterError:
    aside = path.with_name(f"{path.name}.damaged-{clock.now():%Y%m%d-%H%M%S-%f}")
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            os.rename(f"{path}{suffix}", f"{aside}{suffix}")
    return MusterError(
        f"{path} is damaged ({error}). It was set aside, whole, as {aside.name}",
        hint="`muster restore` brings back the last backup. Without one, the next command starts "
        "afresh and `muster mine` reads the logs that still exist.",
    )
