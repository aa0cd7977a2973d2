"""Clearing the half-made files that a killed night leaves beside the ones it was replacing."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.vault.folder import configured_vault

_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}\.muster")
"""As `write_atomically` names them. The file that one was to replace is still whole."""


def clear_drafts(home: Home) -> None:
    began, roots = time.time(), [home.data]
    with suppress(MusterError):  # the stages report a vault that cannot be opened
        roots += [vault.root] if (vault := configured_vault(home)) else []
    for root in roots:
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if not name.endswith(".git")]
            for draft in (Path(folder, name) for name in names if _DRAFT.fullmatch(name)):
                with suppress(OSError):
                    if draft.stat().st_mtime < began:
                        draft.unlink()
