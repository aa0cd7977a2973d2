"""Staying inside a repository or vault: a cloned repository can hold a link to any file."""

import os
from pathlib import Path

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.git import repository_root

MAX_BYTES = 1_000_000


def work_root(folder: Path) -> Path:
    """The repository's root, or the folder itself when it is in none."""
    return repository_root(folder) or folder.absolute()


def is_inside(root: Path, path: Path) -> bool:
    if "\0" in str(path):
        return False
    real, top = (os.path.join(os.path.realpath(one), "") for one in (path, root))
    # .git/config can hold a token.
    return real.startswith(top) and ".git" not in real[len(top) :].lower().split(os.sep)


def read_inside(root: Path, path: Path) -> Document:
    if not is_inside(root, path):
        raise MusterError(
            f"{path} is a link that leads out of {root}, so Muster leaves it alone",
            hint="Replace the link with a file or folder of its own.",
        )
    return Document.read(path, limit=MAX_BYTES)
