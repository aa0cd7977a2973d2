"""The simple commands that a bash or PowerShell command line would run.

Quoted text, comments and heredocs are data. Nothing is expanded or run. This is on the path of
the pre-tool hook, so neither it nor `shells` imports a library: even a parser
library would be too slow to load before every command.
"""

from muster.base.shells.bash import split_bash
from muster.base.shells.command import (
    MAX_DEPTH,
    MAX_LENGTH,
    SUBSTITUTION,
    Command,
    UnreadableCommand,
    enclose,
)
from muster.base.shells.wrappers import RUNNERS, found_commands, script_of, wrapped

__all__ = ["MAX_DEPTH", "MAX_LENGTH", "Command", "UnreadableCommand", "split"]

_CAT = (["cat"], ["cat", "-"])
_SCRIPT_DEPTH = 6  # a script within a script is read again in full, so few levels are allowed


def split(text: str, shell: str = "bash") -> list[Command]:
    """Every command on any branch, in order; a substitution comes before the command holding it.

    `sudo`, `env`, `xargs`, `bash -c` and the like are replaced by what they run.
    """
    if len(text) > MAX_LENGTH:
        raise UnreadableCommand(f"longer than {MAX_LENGTH:,} characters")
    return _split(text, shell, 0)


def _split(text: str, shell: str, depth: int) -> list[Command]:
    if shell == "powershell":
        from muster.base.shells.powershell import split_powershell

        written = split_powershell(text, depth)
    elif shell == "cmd":
        from muster.base.shells.cmd import split_cmd

        written = split_cmd(text, depth)
    else:
        written = split_bash(text, depth)
    if written and written[-1].then == ";":
        written[-1].then = ""
    commands, cat = [], None
    for command in written:
        commands += _looked_through(command, cat, depth)
        cat = command if command.words in _CAT else None
    return commands


def _looked_through(command: Command, cat: Command | None, depth: int) -> list[Command]:
    """`cat` is the command before, if all that it does is pass a heredoc on."""
    program = command.program
    if program not in RUNNERS or depth >= MAX_DEPTH:
        return [command]
    if inner := wrapped(command):
        return _looked_through(inner, None if program == "xargs" else cat, depth + 1)
    if program == "find":
        found = found_commands(command)
        return [command, *(c for one in found for c in _looked_through(one, None, depth + 1))]
    script, shell = _script(command, cat)
    try:
        commands = _split(script, shell, depth + _SCRIPT_DEPTH) if script else []
    except UnreadableCommand:
        commands = []  # that shell will refuse it, and the rest of the line still runs
    if not commands:
        return [command]
    if command.program not in ("eval", "iex", "invoke-expression"):
        enclose(commands)
    for one in commands:
        one.captured |= command.captured
        one.subshells = command.subshells + one.subshells
    commands[0].assigned = command.assigned + commands[0].assigned
    last = commands[-1]
    last.then, last.comment = command.then, command.comment or last.comment
    last.redirects = last.redirects + command.redirects
    return commands


def _script(command: Command, cat: Command | None) -> tuple[str, str]:
    """A heredoc reaches a shell directly, through `cat <<EOF | sh`, or as `"$(cat <<EOF …)"`."""
    piped = cat.stdin if cat and cat.then == "|" else ""
    script, shell = script_of(command, command.stdin or piped)
    substituted = sum(word.count(SUBSTITUTION) for word in command.words)
    if cat and cat.stdin and cat.captured and not piped and substituted == 1:
        script = script.replace(SUBSTITUTION, cat.stdin.rstrip("\n"), 1)
    return script, shell
