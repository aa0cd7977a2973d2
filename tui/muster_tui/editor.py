"""Opening a file in the person's own editor."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from muster.base.errors import MusterError

_TAKE_A_LINE = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "hx"}


def editor_command(env: Mapping[str, str], path: Path, line: int) -> list[str]:
    chosen = env.get("VISUAL") or env.get("EDITOR")
    chosen = chosen or next(filter(shutil.which, ("nano", "vi", "notepad")), "")
    try:
        words = [word.strip('"') for word in shlex.split(chosen, posix=os.name != "nt")]
    except ValueError:
        words = []
    if not words or not (program := shutil.which(words[0])):
        raise MusterError(
            f"No editor {chosen!r} was found to open {path}", hint="Set EDITOR to your editor."
        )
    at = [f"+{line}"] if Path(program).stem in _TAKE_A_LINE else []
    return [program, *words[1:], *at, str(path.absolute())]


def run_editor(command: list[str]) -> OSError | None:
    """Returns the failure: one raised while the app is suspended would leave it hung."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return error
    return None
