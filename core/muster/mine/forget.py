"""Removing a session or a project from every copy of history, down to the free pages."""

import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from muster.base.database import writing
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.locks import locked
from muster.decisions.forgotten import (
    forgotten_ids,
    forgotten_projects,
    forgotten_sessions,
    forgotten_turns,
    note_unfinished,
    record_forgotten,
    record_found,
    record_unblocked,
    unfinished,
)
from muster.detect.findings import drop_quotes
from muster.detect.scan import scan
from muster.history import erasing, lookups, saving, store
from muster.history.projects import Projects
from muster.history.roll import changing_roll, lacking, opened_as_it_is, read_roll, turn_counts
from muster.history.settings import history_settings
from muster.history.turn_search import one_project, one_session, sessions_among, sessions_named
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
        # One that is in no table may be on a disk that is away, or in free pages.
        known = {*forgotten_sessions(home), *read_roll(home).sessions}
        return one_session(stored or sessions_among(known, id), id)

    return ForgetPlan(frozenset(map(named, typed)), None, copies)


def plan_project(home: Home, typed: str, snapshots: Sequence[Path]) -> ForgetPlan:
    copies = _copies(home, snapshots)
    key = one_project(_gather(copies, store.projects) | forgotten_projects(home), typed)
    sessions = _gather(copies, lambda db: [s.session for s in store.sessions(db, key)])
    return ForgetPlan(frozenset(sessions), key, copies)


def forget(home: Home, plan: ForgetPlan, out_of_reach: Mapping[str, str]) -> Forgotten:
    """It is recorded first, so that nothing is imported again even if this is interrupted.

    `out_of_reach` has the folders of snapshots that could not be listed, each with the reason.
    """
    with locked(home, "backup", wait=WAIT_SECONDS), locked(home, "import", wait=WAIT_SECONDS):
        sessions = set(plan.sessions)
        if (key := plan.project) is not None:
            sessions |= _gather(plan.copies, lambda db: _sessions_in(home, db, key))
        record_forgotten(home, _turns_of(home, plan.copies, sessions), plan.project)
        note_unfinished(home, dict.fromkeys(map(str, plan.copies), "it was interrupted"))
        take_in_hook_log(home)
        failures = _clean(home, plan.copies) | dict(out_of_reach)
        note_unfinished(home, failures)
        with suppress(MusterError):  # a broken detectors.toml is for the next import to report
            scan(home)
    cleaned = [copy for copy in plan.copies if str(copy) not in failures]
    return Forgotten(sorted(sessions), plan.project, cleaned, failures)


def finish_forgetting(
    home: Home, snapshots: Sequence[Path], out_of_reach: Mapping[str, str]
) -> None:
    """Clean the copies that were away or busy at the time. Hold the backup and import locks."""
    if not (forgotten_sessions(home) or forgotten_projects(home)):
        return
    waiting = unfinished(home)
    copies = _copies(home, snapshots)
    _learn(home, copies)
    sessions, ids = forgotten_sessions(home), forgotten_ids(home)
    holding = [
        copy
        for copy in copies
        if {str(copy), str(copy.parent)} & waiting.keys()
        or True in _gather([copy], lambda db: [erasing.holds_any(db, sessions, ids)])
    ]
    away = {
        folder: reason
        for folder, reason in out_of_reach.items()
        if any(Path(place).is_relative_to(folder) for place in waiting)
    }
    note_unfinished(home, _clean(home, holding) | away)


def without_the_forgotten(home: Home, draft: Path) -> None:
    """Clean a copy that is about to be restored. The caller holds the import lock."""
    if forgotten_sessions(home) or forgotten_projects(home):
        _learn(home, [draft])
        if failure := _clean(home, [draft]):
            raise MusterError(f"what was forgotten could not be taken out: {failure[str(draft)]}")


def unblock_project(home: Home, typed: str) -> str:
    """Import a forgotten project's later sessions again. Those that were forgotten stay so."""
    key = one_project(forgotten_projects(home), typed)
    # Afterwards, its old sessions on that disk could not be told from its new ones.
    if away := [place for place in unfinished(home) if not Path(place).is_file()]:
        raise MusterError(
            f"Forgetting is not finished in {away[0]}, so nothing was unblocked",
            hint="Mount its disk and run `muster backup`. If it is gone for good, add --anyway.",
        )
    record_unblocked(home, key)
    with store.history_db(home) as db, writing(db):
        saving.read_everything_again(db)
    return key


def _copies(home: Home, snapshots: Sequence[Path]) -> tuple[Path, ...]:
    with store.history_db(home):  # refuses a database from a newer Muster
        aside = home.data.glob(f"{home.history_db.name}.*")
    journals = ("-wal", "-shm", "-journal")
    return (home.history_db, *snapshots, *(p for p in aside if not p.name.endswith(journals)))


def _clean(home: Home, copies: Sequence[Path]) -> dict[str, str]:
    """Of all that was ever forgotten. Gives the copies that could not be, each with the reason."""
    sessions, ids, failures = forgotten_sessions(home), forgotten_ids(home), {}
    with changing_roll(home) as roll:
        roll.strike_off(sessions)
    for copy in copies:
        try:
            with opened_as_it_is(copy) as db:
                before = turn_counts(db)
                erasing.erase(db, sessions, drop_quotes, ids)
                after = turn_counts(db)
        except (sqlite3.DatabaseError, OSError) as error:
            if not _is_blank(copy):
                failures[str(copy)] = str(error)
            continue
        with changing_roll(home) as roll:  # a fork that repeated them is shorter, and not lost
            for fork in lacking(before, after) & roll.sessions.keys():
                del roll.sessions[fork]
                roll.add({fork: after[fork]} if fork in after else {})
    return failures


def _is_blank(copy: Path) -> bool:
    """An emptied or zeroed file is no database, and holds no text either."""
    with suppress(OSError), copy.open("rb") as file:
        return not any(part.strip(b"\0") for part in iter(partial(file.read, 2**20), b""))
    return False


def _learn(home: Home, copies: Sequence[Path]) -> None:
    """A copy that was away may know more turns of a forgotten session, or more of a project."""
    sessions = forgotten_sessions(home) & _gather(copies, lookups.session_ids)
    stored = _gather([home.history_db], lookups.session_ids)
    for key in forgotten_projects(home):
        sessions |= _gather(copies, partial(_sessions_in, home, project=key)) - stored
    turns, ids = _turns_of(home, copies, sessions), forgotten_ids(home)
    if new := {s: own for s, own in turns.items() if not ids.issuperset([s, *own])}:
        record_found(home, new)


def _gather(copies: Sequence[Path], read: Callable[[sqlite3.Connection], Collection[T]]) -> set[T]:
    found: set[T] = set()
    for copy in copies:
        with suppress(sqlite3.DatabaseError, OSError), opened_as_it_is(copy) as db:
            found.update(read(db))
    return found


def _turns_of(home: Home, copies: Sequence[Path], sessions: set[str]) -> dict[str, list[str]]:
    """An old copy may have a fork with turns that have since turned out to be its source's."""
    stored, turns = _gather([home.history_db], turn_counts), {}
    earlier = forgotten_turns(home)
    for session in sorted(sessions):
        ids = _gather(copies, partial(lookups.turn_ids, session=session))
        if session in stored or earlier.get(session):
            ids -= _gather([home.history_db], partial(erasing.of_others, turns=ids, own=session))
        turns[session] = sorted(ids)
    return turns


def _sessions_in(home: Home, db: sqlite3.Connection, project: str) -> set[str]:
    return erasing.sessions_in(db, Projects(db, history_settings(home)), project)
