"""The files of a vault at this moment, each with a stamp that changes when the file does."""

import os
import stat
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from muster.base.errors import MusterError
from muster.vault.folder import Unseen, Vault, is_markdown
from muster.vault.note import Note, read_note

MAX_LINES = 100_000

# A file's times move in ticks, so a second edit this soon after the first may leave no trace.
TICK_NS = 20_000_000
_DATALESS = 0x40000000  # macOS: evicted by iCloud or another file provider
_OFFLINE = 0x1000 | 0x400000  # Windows: OneDrive would fetch it on reading


class VaultFiles(NamedTuple):
    notes: dict[str, str]
    """Markdown files that can be read, with their stamps."""
    others: list[str]
    """Attachments, ignored files and second names for a note: links may point at them."""
    unseen: list[Unseen]


def list_vault(vault: Vault) -> VaultFiles:
    listing, settled = VaultFiles({}, [], []), time.time_ns() - TICK_NS
    for found in walk(vault):
        if isinstance(found, Unseen):
            if not vault.ignores(found.file):
                listing.unseen.append(found)
            continue
        file, entry = found
        if not file.isascii() and (shown := file.encode(errors="replace").decode()) != file:
            listing.unseen.append(Unseen(shown, "its name is not UTF-8"))
            continue
        ignored = vault.house.ignore and vault.ignores(file)
        if ignored or not is_markdown(file) or (entry.is_symlink() and _is_twin(vault, entry.path)):
            listing.others.append(file)
            continue
        try:
            status = entry.stat()
        except OSError as error:
            cause = "its symlink leads nowhere" if entry.is_symlink() else error.strerror
            listing.unseen.append(Unseen(file, cause or "it cannot be read"))
            continue
        if cause := not_here(status):
            listing.unseen.append(Unseen(file, cause))
        else:
            # A file saved within the last tick gets a stamp that no later look will match.
            once = settled if status.st_ctime_ns > settled else ""
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {once}"
            listing.notes[file] = stamp
    return listing


def day_saved(stamp: str) -> date:
    """Kept within the years that every system can name."""
    return date.fromtimestamp(min(max(int(stamp.split()[1]) // 10**9, 86_400), 2**33))


def walk(vault: Vault) -> Iterator[tuple[str, os.DirEntry[str]] | Unseen]:
    """Every file. As in Obsidian, dot folders are passed over, and so are links back inside."""
    home = vault.home
    seen = {os.path.realpath(own) for own in (home.config, home.data, home.cache)}
    folders = [("", str(vault.root))]
    while folders:
        prefix, folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError as error:
            yield Unseen(prefix or "./", error.strerror or "cannot be listed")
            continue
        for entry in entries:
            name = entry.name
            if name[0] == ".":
                if name.endswith(".icloud"):
                    yield Unseen(prefix + name[1:-7], "iCloud has not downloaded it")
            elif not (os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()):
                yield prefix + name, entry
            elif name != "node_modules" and _enters(vault.root, entry, seen):
                folders.append((f"{prefix}{name}/", entry.path))


def _enters(root: Path, folder: os.DirEntry[str], seen: set[str]) -> bool:
    if not folder.is_symlink():
        return folder.path not in seen
    target = Path(os.path.realpath(folder.path))
    if str(target) in seen or target.is_relative_to(root) or root.is_relative_to(target):
        return False
    seen.add(str(target))
    return True


def _is_twin(vault: Vault, link: str) -> bool:
    """`CLAUDE.md -> AGENTS.md` is one note, and is read once, under its real name."""
    target = Path(os.path.realpath(link))
    if not (target.is_relative_to(vault.root) and os.path.isfile(target)):
        return False
    file = target.relative_to(vault.root).as_posix()
    return is_markdown(file) and "/." not in f"/{file}" and not vault.ignores(file)


def not_here(status: os.stat_result) -> str:
    """Why a file must not be opened, if it must not."""
    if not stat.S_ISREG(status.st_mode):
        return "it is not a regular file"
    flags, attributes = getattr(status, "st_flags", 0), getattr(status, "st_file_attributes", 0)
    if flags & _DATALESS or attributes & _OFFLINE:
        return "the sync service has not downloaded it"
    return ""


def look_at(vault: Vault, file: str) -> Note | Unseen:
    try:
        note = read_note(vault, file)
    except MusterError as error:
        return Unseen(file, error.message.removeprefix(f"{vault.root / file}: "))
    if "\0" in note.document.text:
        return Unseen(file, "it holds binary data")
    if note.document.text.count("\n") > MAX_LINES:
        return Unseen(file, f"it is over the limit of {MAX_LINES:,} lines")
    return note
