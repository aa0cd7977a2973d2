"""Copies of history.db, which is the only record of logs that an agent has since deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home, machine_name, private_folder
from muster.base.locks import locked
from muster.history.lookups import session_ids
from muster.setup.settings import backup_settings, snapshot_folder

_WAIT_SECONDS = 600


def snapshots(home: Home, folder: Path | None = None) -> list[Path]:
    """Newest first, those of other machines that share the folder included."""
    return sorted((folder or snapshot_folder(home)).glob("history-????-??-??*.db"), reverse=True)


def take_snapshot(home: Home) -> Path:
    """An older snapshot goes only once this one is checked, and holds every session that it does.

    After history.db is lost and started afresh, the old ones are all that is left.
    """
    folder, machine = _present_folder(home), machine_name()
    older = sorted(folder.glob(f"history-????-??-??-??????-{machine}.db"), reverse=True)
    target = folder / f"history-{clock.now().astimezone():%Y-%m-%d-%H%M%S}-{machine}.db"
    with checked_copy(home.history_db, folder) as draft:
        draft.replace(target)
    held, days, keep = sessions_in(target), {_day(target)}, backup_settings(home).keep
    for old in older:
        if _day(old) not in days and len(days) < keep:
            days.add(_day(old))
        elif old != target and sessions_in(old) <= held:
            old.unlink()
    return target


def sessions_in(database: Path) -> set[str]:
    """Empty for a file that is missing or cannot be read."""
    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=rw", uri=True)) as db:
            return session_ids(db)
    except sqlite3.DatabaseError:
        return set()


@contextmanager
def checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    """A consistent single-file copy, even of a database that is being written, to be renamed."""
    draft = folder / f".history-{machine_name()}.draft"
    _delete(folder, f"{draft.name}*")
    try:
        _copy(source, draft)
        yield draft
    finally:
        _delete(folder, f"{draft.name}*")


def delete_unfinished(home: Home) -> None:
    """What a killed snapshot or restore left: it holds log text, and is no database to clean."""
    with locked(home, "backup", wait=_WAIT_SECONDS):
        for folder in (snapshot_folder(home), home.data):
            _delete(folder, ".history-*.draft*")


def _delete(folder: Path, pattern: str) -> None:
    for path in folder.glob(pattern):
        path.unlink(missing_ok=True)


def _copy(source: Path, target: Path) -> None:
    target.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            verdict = copy.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise MusterError(
            f"The copy of {source} failed its check: {verdict}",
            hint=f"Earlier snapshots were kept. Check the free space in {target.parent}.",
        )


def _present_folder(home: Home) -> Path:
    """Making every missing parent would put the snapshots of an unplugged disk on this one."""
    folder = snapshot_folder(home)
    if not folder.parent.is_dir():
        raise MusterError(
            f"{folder.parent} is not there, so history got no snapshot",
            hint="Mount its disk, create the folder, or change [backup] snapshots.",
        )
    return private_folder(folder)


def _day(snapshot: Path) -> str:
    return snapshot.name[: len("history-2026-01-01")]
