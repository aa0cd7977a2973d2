"""One backup: a snapshot of history, a commit of everything else, and a push that is read back."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError, explain
from muster.base.home import Home, machine_name, private_folder
from muster.base.locks import locked
from muster.base.redact import redact
from muster.base.text import count, one_line
from muster.decisions.forgotten import forgotten_ids, unfinished
from muster.decisions.tally import copy_tally
from muster.history.roll import counts_in
from muster.history.store import history_db
from muster.mine.forget import finish_forgetting
from muster.mine.mining import WAIT_SECONDS
from muster.mine.upgrading import redact_all_again, was_upgraded
from muster.night.backup import contents, decisions_text, repository
from muster.night.backup.healing import find_again, give_up_losses
from muster.night.backup.redacting_copies import redact_copies
from muster.setup.health import BACKUP
from muster.setup.last_seen import write_mark
from muster.setup.losses import lost_settings, note_settings
from muster.setup.settings import backup_branch, backup_settings
from muster.setup.snapshots import (
    every_snapshot,
    note_first_backup,
    out_of_reach,
    own_snapshots,
    take_snapshot,
)

_MEND = "`muster restore` brings that back, and `muster backup --anyway` lets it go."


@dataclass(slots=True)
class Backup:
    branch: str
    commit: str | None = None
    changed: bool = False
    files: int = 0
    remote: str | None = None
    """Set only once the remote has been read back and matched."""
    snapshot: Path | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [f"{count(self.files, 'file')} on {self.branch}"] if self.commit else []
        if self.commit:
            parts.append("read back from the remote" if self.remote else "on this machine only")
        if self.snapshot:
            parts.append(f"history in {self.snapshot.name}")
        return ", ".join(parts) or "nothing to back up yet"


def back_up(home: Home, *, anyway: bool = False) -> Backup:
    """The two halves fail apart: a secret in a ledger does not cost history its snapshot."""
    backup = Backup(backup_branch(home))
    failures: list[MusterError] = []
    with locked(home, BACKUP):
        with suppress(MusterError):  # on a full disk, each half says so for itself
            note_first_backup(home)
        if anyway:
            give_up_losses(home)
        if home.history_db.exists():
            with _collected(failures):
                _finish_forgetting(home)
            with _collected(failures):
                _redact_history(home)
                backup.notes += redact_copies(home)
            with _collected(failures):
                backup.snapshot = take_snapshot(home)
        backup.notes += [
            f"{home.short(path)} cannot be read, and was kept"
            for path in own_snapshots(home)
            if counts_in(path) is None
        ]
        with _collected(failures):
            _commit_and_push(home, backup, anyway)
        # A remote's address or its answer may hold a password.
        error = redact("; ".join(failure.message for failure in failures))
        if failures or backup.commit or backup.snapshot:
            with suppress(MusterError):
                write_mark(home, BACKUP, error=one_line(error, 400), remote=bool(backup.remote))
    if failures:
        raise MusterError(error, hint=" ".join(failure.hint for failure in failures))
    return backup


def finish_without_a_backup(home: Home) -> None:
    """Old snapshots are cleaned even when no new ones are wanted."""
    if unfinished(home):
        with locked(home, BACKUP):
            _finish_forgetting(home)


def _finish_forgetting(home: Home) -> None:
    if forgotten_ids(home):
        with locked(home, "import", wait=WAIT_SECONDS):
            finish_forgetting(home, every_snapshot(home), out_of_reach(home))


def _redact_history(home: Home) -> None:
    if was_upgraded(home):
        with locked(home, "import", wait=WAIT_SECONDS), history_db(home) as db:
            redact_all_again(home, db)
            find_again(home)


def redact_snapshots(home: Home) -> list[str]:
    """Sooner than the next backup would. Gives a line on each that could not be."""
    try:
        with locked(home, BACKUP):
            return redact_copies(home)
    except MusterError as error:
        return [f"The next backup will redact the snapshots again: {error.message}"]


@contextmanager
def workspace(home: Home) -> Iterator[Path]:
    """An empty private folder. Its name is fixed, so that a killed run's is cleared too."""
    folder = home.data / "backup.work"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        yield private_folder(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _commit_and_push(home: Home, backup: Backup, anyway: bool) -> None:
    sources, unmatched = contents.sources(home)
    backup.notes += [f"[backup] files: {pattern} matches nothing" for pattern in unmatched]
    files = contents.read_clean(sources) | decisions_text.dump(home)
    if not files and not repository.repository_of(home).exists():
        return
    remote, damaged = backup_settings(home).remote.strip(), repository.set_aside_if_damaged(home)
    local, address = repository.prepared(home), remote and repository.address(home, remote)
    if damaged:
        backup.notes.append(f"The local backup was damaged. It is now {home.short(damaged)}")
        if remote and backup.branch in repository.branches(local, address):
            pushed = repository.fetch(local, address, backup.branch)
            repository.continue_from(local, backup.branch, pushed)
    if not anyway:
        if lost_settings(home):
            raise MusterError(f"{home.settings_file} is gone, so nothing was committed", hint=_MEND)
        _refuse_lost_decisions(local, backup.branch, files)
    for name in contents.unreadable(home):
        if good := repository.content_at(local, backup.branch, name):
            files[name] = good
            backup.notes.append(f"{name} cannot be read, so the backup keeps its last version")
    dropped = _dropped(home, backup.branch, files)
    with workspace(home) as folder:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        message = f"Backup of {machine_name()}, {clock.today()}"
        backup.commit, backup.changed = repository.commit(local, backup.branch, folder, message)
    backup.files = len(files)
    backup.notes += dropped
    note_settings(home)
    copy_tally(home)
    if remote:
        repository.push(local, address, backup.branch, backup.commit)
        backup.remote = redact(remote)


def _dropped(home: Home, branch: str, files: dict[str, bytes]) -> list[str]:
    """A line on each settings file or private ledger that only earlier backups will hold."""
    local = repository.repository_of(home)
    if not (last := repository.tip(local, branch)):
        return []
    return [
        f"{name} is gone. Its last version is in commit {last[:10]} of {home.short(local)}"
        for name in repository.files_in(local, last, "config", "ledgers")
        if name not in files
    ]


def _refuse_lost_decisions(local: Path, branch: str, files: dict[str, bytes]) -> None:
    """The record only grows. One that starts differently was lost, and must not bury its backup."""
    before = repository.content_at(local, branch, decisions_text.DECISIONS_FILE).decode()
    now = files.get(decisions_text.DECISIONS_FILE, b"").decode()
    if not decisions_text.continues(now, before):
        raise MusterError(
            "decisions.db lacks decisions that the last backup holds, so nothing was committed",
            hint=_MEND,
        )


@contextmanager
def _collected(failures: list[MusterError]) -> Iterator[None]:
    try:
        yield
    except (MusterError, OSError) as error:
        failures.append(explain(error))
