"""The command that goes into an agent's settings.

It outlives the Muster that wrote it, and an agent may trust it by its exact text. So it holds no
version, every later Muster must answer it, and it exits 0 by itself when no Muster is left to run.
"""

import json
import re
import shlex
import sys
from pathlib import Path

from muster.agents.wire import Wire, wire_of
from muster.base.home import Home

SCRIPT = Path(__file__).parents[2] / "hooks" / "run.py"
GONE = "Muster is gone, so its hooks do nothing. Install it again, or remove them from {file}"

_OURS = re.compile(r"muster[/\\]hooks[/\\]run\.py\b")
_QUOTES = "'‘’‚‛"  # all the same to PowerShell
_FOLDER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")


def hook_command(home: Home, agent: str, event: str, shell: str, file: Path) -> str:
    """For "bash" or "powershell". `file` is the settings file that will hold it."""
    notice = _notice(agent, home.short(file)) if event == "start" else ""
    return shell_command([*hook_words(agent), event, *pinned(home)], shell, notice)


def hook_words(agent: str) -> list[str]:
    """The program and its arguments, up to the event."""
    # -I ignores the agent's PYTHONPATH and folder; -S skips the search of site-packages.
    return [_interpreter().as_posix(), "-I", "-S", SCRIPT.as_posix(), agent]


def shell_command(words: list[str], shell: str, notice: str = "") -> str:
    """It prints the notice if the words cannot be run."""
    if shell == "powershell":
        fallback = f" {_powershell_word(notice)} " if notice else ""
        call = " ".join(map(_powershell_word, words))
        return f"try {{ & {call}; if ($LASTEXITCODE) {{ throw }} }} catch {{{fallback}}}; exit 0"
    fallback = shlex.join(["printf", r"%s\n", notice]) if notice else "true"
    return f"{shlex.join(words)} || {fallback}"


def is_ours(command: object) -> bool:
    return isinstance(command, str) and _OURS.search(command) is not None


def missing_files(command: str) -> list[str]:
    """Of the interpreter and the script that an installed command names, those that are gone."""
    if command.startswith("try {"):  # PowerShell's form
        quoted = re.findall(f"'((?:[^{_QUOTES}]|[{_QUOTES}]{{2}})*)'", command)
        words = [re.sub(f"([{_QUOTES}])\\1", r"\1", word) for word in quoted]
    else:
        try:
            words = shlex.split(command)
        except ValueError:
            return []
    named = [*words[:1], *filter(is_ours, words)]
    return [word for word in named if Path(word).is_absolute() and not Path(word).exists()]


def _interpreter() -> Path:
    """One name for it, whether this process was started as python, python3 or python3.12."""
    running = Path(sys.executable)
    plain = running.with_name("python.exe" if running.suffix == ".exe" else "python")
    return plain if plain.exists() and plain.samefile(running) else running


def pinned(home: Home) -> list[str]:
    """An agent started from a desktop icon lacks the variables that moved Muster's folders."""
    if home.env.get("MUSTER_HOME"):
        return [f"MUSTER_HOME={home.config.parent.as_posix()}"]
    return [f"{name}={home.env[name]}" for name in _FOLDER_VARIABLES if home.env.get(name)]


def _notice(agent: str, file: str) -> str:
    return json.dumps((wire_of(agent) or Wire()).shown(GONE.format(file=file)))


def _powershell_word(word: str) -> str:
    return "'" + re.sub(f"[{_QUOTES}]", r"\g<0>\g<0>", word) + "'"
