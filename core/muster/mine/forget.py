"""Removing a session or a project from every copy of history, down to the free pages."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from muster.base.database import BUSY_SECONDS, writing
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.locks import locked
from muster.detect.findings import drop_quotes
from muster.detect.scan import scan
from muster.history import erasing, lookups, saving, store
from muster.history.projects import Projects
from muster.history.settings import history_settings
from muster.history.turn_search import one_project, one_session, sessions_among, sessions_named
from muster.mine.forgotten import (
    forgotten_projects,
    forgotten_sessions,
    record_forgotten,
    record_unblocked,
)
from muster.mine.mining import WAIT_SECONDS, take_in_hook_log

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ForgetPlan:
    """What would be forgotten, to be shown before it is."""

    sessions: frozenset[str]
    project: str | None
    copies: tuple[Path, ...]
    """history.db, its snapshots, and what a restore or damage has set aside."""


@dataclass(frozen=True, slots=True)
class Forgotten:
    sessions: list[str]
    project: str | None
    cleaned: list[Path]
    not_cleaned: dict[str, str]
    """Copies that may still hold it, each with the reason."""


def plan_sessions(home: Home, typed: Sequence[str], snapshots: Sequence[Path]) -> ForgetPlan:
    copies = _copies(home, snapshots)

    def named(id: str) -> str:
        stored = _gather(copies, lambda db: sessions_named(db, id))
        # One that is in no table may still be in free pages, if the last try was cut short.
        return one_session(stored or sessions_among(forgotten_sessions(home), id), id)

    return ForgetPlan(frozenset(map(named, typed)), None, copies)


def plan_project(home: Home, typed: str, snapshots: Sequence[Path]) -> ForgetPlan:
    copies = _copies(home, snapshots)
    key = one_project(_gather(copies, store.projects) | forgotten_projects(home), typed)
    sessions = _gather(copies, lambda db: [s.session for s in store.sessions(db, key)])
    return ForgetPlan(frozenset(sessions), key, copies)


def forget(home: Home, plan: ForgetPlan) -> Forgotten:
    """It is recorded first, so that nothing is imported again even if this is interrupted."""
    with locked(home, "backup", wait=WAIT_SECONDS), locked(home, "import", wait=WAIT_SECONDS):
        sessions = set(plan.sessions)
        if (key := plan.project) is not None:
            sessions |= _gather(plan.copies, lambda db: _sessions_in(home, db, key))
        turns = {session: _turn_ids(plan.copies, session) for session in sorted(sessions)}
        record_forgotten(home, turns, plan.project)
        take_in_hook_log(home)
        failures = {}
        for copy in plan.copies:
            try:
                with _opened(copy) as db:
                    erasing.erase(db, sessions, drop_quotes)
            except sqlite3.DatabaseError as error:
                failures[str(copy)] = str(error)
        with suppress(MusterError):  # a broken detectors.toml is for the next import to report
            scan(home)
    cleaned = [copy for copy in plan.copies if str(copy) not in failures]
    return Forgotten(sorted(sessions), plan.project, cleaned, failures)


def unblock_project(home: Home, typed: str) -> str:
    """Import a forgotten project's later sessions again. Those that were forgotten stay so."""
    record_unblocked(home, key := one_project(forgotten_projects(home), typed))
    with store.history_db(home) as db, writing(db):
        saving.read_everything_again(db)
    return key


def _copies(home: Home, snapshots: Sequence[Path]) -> tuple[Path, ...]:
    with store.history_db(home):  # refuses a database from a newer Muster
        aside = home.data.glob(f"{home.history_db.name}.*")
    journals = ("-wal", "-shm", "-journal")
    return (home.history_db, *snapshots, *(p for p in aside if not p.name.endswith(journals)))


@contextmanager
def _opened(copy: Path) -> Iterator[sqlite3.Connection]:
    """As it is: a snapshot is neither migrated nor, when damaged, moved."""
    address = f"{copy.absolute().as_uri()}?mode=rw"
    with closing(
        sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
    ) as db:
        db.row_factory = sqlite3.Row
        yield db


def _gather(copies: Sequence[Path], read: Callable[[sqlite3.Connection], Collection[T]]) -> set[T]:
    found: set[T] = set()
    for copy in copies:
        with suppress(sqlite3.DatabaseError), _opened(copy) as db:
            found.update(read(db))
    return found


def _turn_ids(copies: Sequence[Path], session: str) -> list[str]:
    return sorted(_gather(copies, lambda db: lookups.turn_ids(db, session)))


def _sessions_in(home: Home, db: sqlite3.Connection, project: str) -> set[str]:
    return erasing.sessions_in(db, Projects(db, history_settings(home)), project)
