"""Copies of history.db, which is the only record of logs that an agent has since deleted."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home, machine_name, private_folder
from muster.base.locks import locked
from muster.history.roll import changing_roll, counts_in, lacking, opened_as_it_is
from muster.setup.last_seen import read_mark, write_mark
from muster.setup.settings import backup_settings, snapshot_folder

_WAIT_SECONDS = 600
_USED = "snapshot-folders"


def snapshots(home: Home, folder: Path | None = None) -> list[Path]:
    """Newest first, those of other machines that share the folder included."""
    return sorted((folder or snapshot_folder(home)).glob("history-????-??-??*.db"), reverse=True)


def own_snapshots(home: Home) -> list[Path]:
    """No other machine writes to the data folder, whatever this one was called at the time."""
    folder = snapshot_folder(home)
    machine = "*" if folder.is_relative_to(home.data) else machine_name()
    return sorted(folder.glob(f"history-????-??-??-??????-{machine}.db"), reverse=True)


def every_snapshot(home: Home) -> list[Path]:
    """Also those in a folder that the settings have since moved on from."""
    return [path for folder in _folders(home) for path in snapshots(home, folder)]


def out_of_reach(home: Home) -> dict[str, str]:
    """The folders that should hold snapshots and cannot be read, each with the reason."""
    reasons = {str(folder): _why_away(home, folder) for folder in _folders(home)}
    return {folder: reason for folder, reason in reasons.items() if reason}


def note_first_backup(home: Home) -> None:
    """No folder has a snapshot yet, so an empty one is no sign of a disk that is away."""
    if not (read_mark(home, "backup") or read_mark(home, _USED)):
        write_mark(home, _USED, folders=[])


def give_up_folders(home: Home) -> list[str]:
    """Stop waiting for those that are out of reach, and name them."""
    away, used = out_of_reach(home), _used(home)
    write_mark(home, _USED, folders=[folder for folder in used if folder not in away])
    return [folder for folder in used if folder in away]


def expect_folders(home: Home, folders: Iterable[str]) -> None:
    write_mark(home, _USED, folders=sorted({*_used(home), *folders}))


def take_snapshot(home: Home) -> Path:
    """An older snapshot goes only once this one is checked, and holds all that it does.

    After history.db is lost and started afresh, the old ones are all that is left.
    """
    folder, moment = _present_folder(home), clock.now().astimezone()
    older = {path: counts_in(path) for path in own_snapshots(home)}
    while (target := folder / f"history-{moment:%Y-%m-%d-%H%M%S}-{machine_name()}.db").exists():
        moment += timedelta(seconds=1)
    with checked_copy(home.history_db, folder) as draft:
        if (held := counts_in(draft)) is None:
            raise MusterError(f"{home.history_db} holds no history", hint="Run `muster restore`.")
        draft.replace(target)
    expect_folders(home, [str(folder)])
    with changing_roll(home) as roll:
        roll.call(held)
    roll_in_snapshots(home)
    days, keep = {_day(target)}, backup_settings(home).keep
    for old, counts in older.items():
        if counts is None:
            continue
        if _day(old) not in days and _day(old) < _day(target) and len(days) < keep:
            days.add(_day(old))
        elif not lacking(counts, held):
            old.unlink()
    return target


def roll_in_snapshots(home: Home) -> None:
    """They witness a loss from before the roll was begun, or one that took the roll back too."""
    if held := {session for path in own_snapshots(home) for session in counts_in(path) or ()}:
        with changing_roll(home) as roll:
            roll.add(dict.fromkeys(held, 0))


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
        for folder in (*_folders(home), home.data):
            _delete(folder, ".history-*.draft*")


def _delete(folder: Path, pattern: str) -> None:
    for path in folder.glob(pattern):
        path.unlink(missing_ok=True)


def _copy(source: Path, target: Path) -> None:
    target.touch(mode=0o600)
    try:
        with opened_as_it_is(source) as original, closing(sqlite3.connect(target)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            verdict = copy.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise MusterError(
            f"The copy of {source} failed its check: {verdict}",
            hint=f"Earlier snapshots were kept. Run `muster doctor`, and check the free space in "
            f"{target.parent}.",
        )


def _present_folder(home: Home) -> Path:
    """Making every missing parent would put the snapshots of an unplugged disk on this one."""
    folder = snapshot_folder(home)
    if not folder.parent.is_dir():
        raise MusterError(
            f"{folder.parent} is not there, so history got no snapshot",
            hint="Mount its disk, create the folder, or change [backup] snapshots.",
        )
    if str(folder) in _used(home) and (reason := _why_away(home, folder)):
        raise MusterError(
            f"{folder}: {reason}, so history got no snapshot",
            hint="Mount its disk. For a new disk, run `muster backup --anyway`.",
        )
    return private_folder(folder)


def _used(home: Home) -> list[str]:
    folders = read_mark(home, _USED).get("folders")
    return list(map(str, folders)) if isinstance(folders, list) else []


def _folders(home: Home) -> list[Path]:
    folders = (snapshot_folder(home), home.data / "snapshots", *map(Path, _used(home)))
    return list(dict.fromkeys(folders))


def _why_away(home: Home, folder: Path) -> str:
    """An unplugged disk may leave its mount point behind, as an empty folder."""
    # A backup from before folders were noted may have used the one in the settings.
    maybe_used = not read_mark(home, _USED) and bool(read_mark(home, "backup"))
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        names = []
    except OSError as error:
        return error.strerror or "it cannot be listed"
    if folder.is_relative_to(home.data) or any(name.startswith("history-") for name in names):
        return ""
    if not folder.parent.is_dir():
        return "its disk is not there"
    return "its snapshots are not there" if maybe_used or str(folder) in _used(home) else ""


def _day(snapshot: Path) -> str:
    return snapshot.name[: len("history-2026-01-01")]
