"""The command that goes into an agent's settings.

It outlives the Muster that wrote it, and an agent may trust it by its exact text. So it holds no
version, every later Muster must answer it, and it exits 0 by itself when no Muster is left to run.
"""

import json
import re
import shlex
import sys
from itertools import groupby
from pathlib import Path

from muster.agents.wire import Wire, wire_of
from muster.base.home import Home
from muster.setup.last_seen import read_mark, write_mark

SCRIPT = Path(__file__).parents[2] / "hooks" / "run.py"
GONE = "Muster is gone, so its hooks do nothing. Install it again, or remove them from {file}"

_OURS = re.compile(r"muster[/\\]hooks[/\\]run\.py\b")
_QUOTES = "'‘’‚‛"  # all the same to PowerShell
_FOLDER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")


def hook_command(home: Home, agent: str, event: str, shell: str, file: Path, old: str = "") -> str:
    """For "bash" or "powershell". `file` is the settings file that will hold it.

    That file may be synced, so other machines' calls in the `old` command keep their places.
    """
    notice = _notice(agent, home.short(file)) if event == "start" else ""
    own = [*hook_words(agent), event, *pinned(home)]
    calls = [call if _of_another_machine(home, agent, call) else own for call in _calls(old)]
    once = dict.fromkeys(map(tuple, [*calls, own]))
    return _first_that_runs([*map(list, once)], shell, notice)


def hook_words(agent: str) -> list[str]:
    """The program and its arguments, up to the event."""
    # -I ignores the agent's PYTHONPATH and folder; -S skips the search of site-packages.
    return [_interpreter().as_posix(), "-I", "-S", SCRIPT.as_posix(), agent]


def shell_command(words: list[str], shell: str) -> str:
    return _first_that_runs([words], shell, "")


def _first_that_runs(calls: list[list[str]], shell: str, notice: str) -> str:
    if shell == "powershell":
        text = f" {_powershell_word(notice)} " if notice else ""
        for words in reversed(calls):
            call = " ".join(map(_powershell_word, words))
            text = f"try {{ & {call}; if ($LASTEXITCODE) {{ throw }} }} catch {{{text}}}"
        return f"{text}; exit 0"
    fallback = shlex.join(["printf", r"%s\n", notice]) if notice else "true"
    return " || ".join([*map(shlex.join, calls), fallback])


def is_ours(command: object) -> bool:
    return isinstance(command, str) and _OURS.search(command) is not None


def missing_files(command: str) -> list[str]:
    """The interpreter or script that is gone, unless another of the command's calls can run."""
    return min(map(_missing, _calls(command)), key=len, default=[])


def _missing(call: list[str]) -> list[str]:
    named = [*call[:1], *filter(is_ours, call)]
    return [word for word in named if Path(word).is_absolute() and not Path(word).exists()]


def _calls(command: str) -> list[list[str]]:
    """The words of each call of Muster in an installed command."""
    if command.startswith("try {"):  # PowerShell's form
        word = f"'((?:[^{_QUOTES}]|[{_QUOTES}]{{2}})*)'"
        calls = [
            [re.sub(f"([{_QUOTES}])\\1", r"\1", one) for one in re.findall(word, call[0])]
            for call in re.finditer(f"& (?:{word} ?)+", command)
        ]
    else:
        try:
            calls = [list(words) for _, words in groupby(shlex.split(command), "||".__eq__)]
        except ValueError:
            return []
    return [call for call in calls if any(map(is_ours, call))]


def note_program(home: Home, agent: str) -> None:
    """So that a later install can tell this machine's old call from another machine's."""
    write_mark(home, f"hooks-program-{agent}", words=hook_words(agent))


def _of_another_machine(home: Home, agent: str, call: list[str]) -> bool:
    own = read_mark(home, f"hooks-program-{agent}").get("words")
    if own is None and read_mark(home, f"hooks-{agent}").get("installed"):
        return False  # the first release kept no such mark, and wrote only one call
    program = call[: len(hook_words(agent))]
    is_own = program in (own, hook_words(agent))
    return not is_own and call[1:3] == ["-I", "-S"] and bool(_missing(call))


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
