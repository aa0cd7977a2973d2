"""Rebuilding a home from its backup. Nothing is overwritten or deleted."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from muster.base import clock
from muster.base.change import Change, read_bytes
from muster.base.database import is_damaged
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.locks import locked
from muster.base.redact import redact
from muster.base.text import count
from muster.decisions.agent_acts import RESTORED, is_agent, note_act
from muster.decisions.forgotten import record_again
from muster.decisions.record import Answer, accept_as_whole, decide
from muster.decisions.tally import lost_decision
from muster.history.roll import counts_in
from muster.mine.forget import finish_forgetting
from muster.night.backup import contents, decisions_text, repository
from muster.night.backup.backing_up import workspace
from muster.night.backup.fresh_start import add_fresh_start
from muster.night.backup.healing import end_the_nights_alarm, find_again, merge_snapshot
from muster.setup.health import BACKUP
from muster.setup.losses import lost_sessions
from muster.setup.settings import backup_branch, backup_settings
from muster.setup.snapshots import every_snapshot, out_of_reach, snapshots
from muster.vault.folder import configured_vault
from muster.vault.routing import journal
from muster.vault.settings import vault_settings


@dataclass(slots=True)
class Restored:
    commit: str | None = None
    restored: list[Path] = field(default_factory=list)
    set_aside: list[Path] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """What could not be brought back, each with the reason or the next step."""


def restore(
    home: Home,
    source: str | None = None,
    *,
    branch: str | None = None,
    snapshot_folder: Path | None = None,
    replace: bool = False,
) -> Restored:
    """Bring back what this home lacks. `replace` also sets aside what differs from the backup."""
    result, made = Restored(), list[Change]()
    with locked(home, "night", wait=0), locked(home, BACKUP), locked(home, "import"):
        source = _named_source(source) if source else _own_source(home, result)
        if source is None and not (snapshots(home, snapshot_folder) or every_snapshot(home)):
            raise MusterError(
                f"There is no backup in {home.data}",
                hint="Name one: muster restore --from URL-OR-FOLDER",
            )
        if source is None:
            result.missing.append("Settings, ledgers and decisions: name a backup with --from.")
        else:
            made = _restore_repository(home, source, branch, replace, result)
            snapshot_folder = snapshot_folder or _snapshots_beside(home, source)
        record_again(home)
        added = [Answer(RESTORED, p.name, "yes") for p in result.restored if p == home.decisions_db]
        note_act(home, "Restored a backup", *added, made=made)
        if lost_decision(home):
            result.missing.append(
                "Decisions made since the last backup. `muster backup --anyway` ends the alarm."
            )
        with suppress(MusterError):  # it is named below
            if vault := configured_vault(home):
                journal.follow_vault(vault)
        _restore_history(home, snapshot_folder, result)
    result.missing += _missing_vault(home)
    result.missing.append("Hooks and the schedule belong to a machine: `muster init` sets them up.")
    return result


def _named_source(typed: str) -> str:
    """An address, a repository's folder, or an old data folder that holds one."""
    folders = (Path(typed, repository.FOLDER), Path(typed))
    return next((str(folder.absolute()) for folder in folders if folder.exists()), typed)


def _missing_vault(home: Home) -> list[str]:
    with suppress(MusterError):  # the doctor reports settings that cannot be read
        if (folder := vault_settings(home).folder) and not home.expand(folder).is_dir():
            return [f"The vault, {folder}: it is in no backup. Clone or sync it there."]
    return []


def _own_source(home: Home, result: Restored) -> str | None:
    """The local one, unless the remote has more: after a loss, the local one is the fresh start."""
    remote, branch = _own_remote(home), backup_branch(home)
    if remote and (damaged := repository.set_aside_if_damaged(home)):
        result.set_aside.append(damaged)
    if not (repository.repository_of(home) / "refs" / "heads").exists():
        return remote
    local = repository.prepared(home)
    if not repository.branches(local, str(local)):
        return remote
    try:
        pushed = remote and repository.branches(local, remote).get(branch)
    except MusterError as error:
        reason = repository.reason(local, error)
        result.missing.append(redact(f"Anything that only {remote} has: {reason}"))
        return str(local)
    return remote if pushed and not repository.builds_on(local, branch, pushed) else str(local)


def _own_remote(home: Home) -> str | None:
    with suppress(MusterError):  # the settings may be what is to be restored
        if remote := backup_settings(home).remote.strip():
            return repository.address(home, remote)
    return None


def _restore_repository(
    home: Home, source: str, branch: str | None, replace: bool, result: Restored
) -> list[Change]:
    """Gives what it did to files."""
    local = repository.prepared(home)
    try:
        branch = _choose_branch(home, repository.branches(local, source), branch)
        result.commit = repository.fetch(local, source, branch)
    except MusterError as error:
        hint = error.hint or "Check the address, and that `git ls-remote` can reach it."
        raise MusterError(
            redact(f"{source}: {repository.reason(local, error)}"), hint=hint
        ) from None
    with workspace(home) as folder:
        repository.unpack(local, result.commit, folder)
        plain = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(plain)}
        if decisions_text.SCHEMA_FILE in files:  # first: if it is refused, nothing has changed
            own = source in (str(local), _own_remote(home)) and branch == backup_branch(home)
            # An agent cannot be rid of the person's decisions, or of its own record, by a restore.
            join = is_agent(home) if replace else own
            _restore_decisions(home, files, folder / "decisions.db", replace, join, result)
    places = {name: contents.destination(home, name) for name in files}
    if decisions_text.SCHEMA_FILE not in files and not any(places.values()):
        raise MusterError(
            redact(f"{source}: its branch {branch} is not a Muster backup"),
            hint="Name the right branch with --branch.",
        )
    made = [_restore_file(home, n, p, files[n], replace, result) for n, p in places.items() if p]
    repository.continue_from(local, backup_branch(home), result.commit)
    return list(filter(None, made))


def _choose_branch(home: Home, found: dict[str, str], wanted: str | None) -> str:
    ours = [name for name in found if name.startswith("muster/")] or list(found)
    if (wanted or backup_branch(home)) in found:
        return wanted or backup_branch(home)
    if not wanted and len(ours) == 1:
        return ours[0]
    raise MusterError(
        f"it has no branch {wanted or backup_branch(home)}",
        hint=f"Choose with --branch: {', '.join(ours)}" if ours else "It holds no backup yet.",
    )


def _restore_file(
    home: Home, name: str, path: Path, content: bytes, replace: bool, result: Restored
) -> Change | None:
    own = name.startswith(("config/", "ledgers/"))
    if not (own or name.startswith("files/home/") or path.parent.is_dir()):
        result.missing.append(f"{home.short(path)}: its folder is not here. Restore again later.")
        return None
    try:
        present = read_bytes(path)
        if present == content:
            return None
        blank = not (present or b"").strip(b"\0")  # as a crash leaves a file
        if present is not None and not (own and (replace or blank)):
            result.missing.append(f"{home.short(path)}: another version is here, and was kept.")
            return None
        _set_aside(path, result)
        Change(path, None, content).apply()
        result.restored.append(path)
    except MusterError as error:
        result.missing.append(error.message)
        return None
    return Change(path, present, content)


def _restore_decisions(
    home: Home, files: dict[str, bytes], draft: Path, replace: bool, join: bool, result: Restored
) -> None:
    """With `join`, the decisions that only this home has are kept, after the restored ones."""
    edited_files = decisions_text.load(files, draft)
    saved = files.get(decisions_text.DECISIONS_FILE, b"").decode()
    present = ""
    with suppress(MusterError):  # a damaged one is set aside by the attempt to read it
        present = decisions_text.dump(home).get(decisions_text.DECISIONS_FILE, b"").decode()
    if present and decisions_text.continues(present, saved):
        return
    lost = lost_decision(home)
    others = present and not decisions_text.continues(saved, present)
    if others and not (replace or join or lost):
        result.missing.append("Decisions: this home has others. --replace sets those aside.")
        return
    journal.mark_restored(draft)
    if (lost or (others and join)) and home.decisions_db.exists():
        add_fresh_start(draft, home.decisions_db)
    _put(draft, home.decisions_db, result)
    if others and not lost:
        accept_as_whole(home)
    if edited_files:
        # Undoing one would take back its answers and leave its files as they are.
        kept = (Answer("kept", str(number), "restored") for number in edited_files)
        decide(home, "Restored from a backup", *kept, by_person=False)
        result.missing.append("Undo for earlier edits of files: their old text is not backed up.")


def _restore_history(home: Home, folder: Path | None, result: Restored) -> None:
    """From every snapshot: after a loss, the newest is of the fresh start."""
    if home.history_db.exists() and is_damaged(home.history_db):
        _set_aside(home.history_db, result)
    found = dict.fromkeys([*(snapshots(home, folder) if folder else ()), *every_snapshot(home)])
    gained = []
    for snapshot in found:
        try:
            gained.append(merge_snapshot(home, snapshot))
        except MusterError as error:
            result.missing.append(error.message)
    # A damaged file that was set aside, or an earlier --replace, may have what came later.
    for aside in home.data.glob(f"{home.history_db.name}.*[0-9]"):
        if (counts_in(aside) or {}).keys() & lost_sessions(home):
            with suppress(MusterError):
                gained.append(merge_snapshot(home, aside))
    away = out_of_reach(home)
    finish_forgetting(home, every_snapshot(home), away)
    result.missing += [f"The snapshots in {folder}: {reason}." for folder, reason in away.items()]
    if any(gained):
        find_again(home)
        result.restored.append(home.history_db)
        result.missing.append("Sessions since the last snapshot: `muster mine` reads their logs.")
    elif not gained:
        result.missing.append(
            "History: no sound snapshot was found. Name their folder with --snapshots, "
            "or let `muster mine` read the logs that still exist."
        )
    if lost := lost_sessions(home):
        result.missing.append(
            f"{count(len(lost), 'session')} that no snapshot here holds whole. If `muster mine` "
            "finds no log either, `muster backup --anyway` ends the alarm."
        )
    end_the_nights_alarm(home)


def _snapshots_beside(home: Home, source: str) -> Path | None:
    """An old data folder holds both."""
    beside = Path(source).parent / "snapshots"
    return beside if snapshots(home, beside) else None


def _put(draft: Path, database: Path, result: Restored) -> None:
    _set_aside(database, result)
    draft.replace(database)
    result.restored.append(database)


def _set_aside(path: Path, result: Restored) -> None:
    aside = path.with_name(f"{path.name}.replaced-{clock.now():%Y%m%d-%H%M%S-%f}")
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    if aside.exists():
        result.set_aside.append(aside)
