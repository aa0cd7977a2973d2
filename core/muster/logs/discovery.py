"""Finding the files that may be logs, without opening any."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_COMPRESSED = (".zst", ".gz")
_DATABASES = (".db", ".sqlite", ".sqlite3", ".vscdb")
_NEVER_ENTERED = (".git", "node_modules", ".venv")


class File(NamedTuple):
    path: str
    size: int = 0
    modified: int = 0
    stamp: str = ""
    """Differs whenever the content may."""
    refusal: str = ""
    """Why it cannot even be looked at."""


def scan(roots: Iterable[Path], suffixes: tuple[str, ...], skipped: tuple[str, ...]) -> list[File]:
    """Each file once. A root that does not exist holds none."""
    found: dict[str, File] = {}
    entered: set[str] = set()
    suffixes, skipped = suffixes + _COMPRESSED, skipped + _NEVER_ENTERED
    for root in map(os.path.realpath, roots):
        if os.path.isdir(root):
            found |= {file.path: file for file in _walk(root, suffixes, skipped, entered)}
        elif os.path.lexists(root):
            found[root] = looked_at(root)
    return list(found.values())


def _walk(
    root: str, suffixes: tuple[str, ...], skipped: tuple[str, ...], entered: set[str]
) -> Iterator[File]:
    folders = [root]
    while folders:
        if (folder := folders.pop()) in entered:
            continue
        entered.add(folder)
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    linked = entry.is_symlink()
                    is_folder = os.path.isdir(entry) if linked else entry.is_dir()
                    if is_folder and entry.name not in skipped:
                        folders.append(os.path.realpath(entry) if linked else entry.path)
                    elif not is_folder and entry.name.lower().endswith(suffixes):
                        yield looked_at(entry.path)
        except OSError as error:
            yield File(folder, refusal=error.strerror or str(error))


def looked_at(path: str) -> File:
    try:
        status = os.stat(path)
    except OSError as error:
        return File(path, refusal=error.strerror or str(error))
    if not stat.S_ISREG(status.st_mode):
        return File(path, refusal="not a regular file")
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if path.endswith(_DATABASES):
        with suppress(OSError):
            journal = os.stat(f"{path}-wal")
            stamp += f" {journal.st_size} {journal.st_mtime_ns}"
    return File(path, status.st_size, status.st_mtime_ns, stamp)
