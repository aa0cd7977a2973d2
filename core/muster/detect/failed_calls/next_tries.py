"""What worked after a failed call: the same command mended, or the file that was meant."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from muster.base.shells.splitting import Command
from muster.base.text import one_line
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.summaries import summary
from muster.detect.failed_calls import error_kinds as kinds
from muster.detect.failed_calls.call_errors import (
    MAX_COMMAND,
    CallError,
    as_typed,
    call_error,
    called,
    commands_of,
    project_path,
)
from muster.logs.turn import Action, Call, Outcome

MAX_CHANGED = 8
"""With more words changed than this, it is another command, not a mended one."""

_DECORATION = {"head", "tail", "tee", "echo", "true", "sort", "wc", "cat", "grep"}
_PREFIX = re.compile(r"(?<!\S)(?:[A-Z_]+=\S*|sudo)(?=\s)")
_WAY_ROUND = re.compile(
    r"(?i:sudo$|--(?:force|no-(?:verify|gpg|check|sandbox|strict)|admin|hard|yes|insecure|skip"
    r"|ignore|allow|break|unsafe|dangerous|legacy-peer|disable|bypass|override|trust)"
    r"|\w*(?:skip|allow|force|bypass|disable|ignore|unsafe|insecure|verify|husky|hook|reject"
    r"|override|confirm|guard|no_)\w*=|\S*(?:hookspath|gpgsign|sslverify))|-[a-z]?[fDnky]$"
)


class NextTry(NamedTuple):
    worked: str = ""
    """The command or the path. Empty if nothing is fit to be offered."""
    change: str = ""
    """The words dropped and added, as `-python +python3`."""
    recovery: str = ""
    """The same for the whole call. Format 1 stored dismissals and clauses under its digest."""


def next_try(failed: Call, error: CallError, following: Sequence[Call], root: str) -> NextTry:
    if failed.action is not Action.RUN:
        return _file_meant(error, following, root)
    recovery = ""
    for later in following:
        # After an edit or a plain retry, the command was not the mistake.
        if later.action is Action.EDIT or later.command == failed.command:
            break
        ran = later.action is Action.RUN and later.outcome is Outcome.OK
        if ran and error.line not in later.output and not call_error(later, root):
            recovery = recovery or _recovery(failed, later)
            if mend := _mend(failed, error, later):
                return NextTry(*mend, recovery)
    return NextTry(recovery=recovery)


def _file_meant(error: CallError, following: Sequence[Call], root: str) -> NextTry:
    def stem(path: str) -> str:
        return posixpath.splitext(posixpath.basename(path))[0].lower()

    if error.kind is kinds.MISSING_PATH:
        for later in following:
            if later.action is Action.READ and later.outcome is Outcome.OK and later.paths:
                path = project_path(later.paths[0], later.folder, root)
                if path != error.subject and stem(path) == stem(error.subject):
                    return NextTry(path, f"+{path}")
    return NextTry()


def _mend(failed: Call, error: CallError, later: Call) -> tuple[str, str] | None:
    if error.command is None or error.kind.safeguard or error.kind.advice:
        return None
    before = _with_setting(failed, commands_of(failed), error.command)
    commands = commands_of(later)
    for one in commands:
        changes = _changes(before, _with_setting(later, commands, one))
        if changes and _does_the_same(error, error.command, one):
            way_round = any(word[0] == "+" and _is_way_round(word[1:], error) for word in changes)
            if way_round or _only_hides_it(failed, later) or not (typed := as_typed(later, one)):
                return None
            # Cut out of a long call, it may have lost the very thing that made it work.
            whole = all(word[1:] in typed for word in changes if word[0] == "+")
            return (typed, " ".join(changes)) if whole else None
    return None


def _is_way_round(added: str, error: CallError) -> bool:
    """A variable that quiets an error of no known kind may be a switch, unless it was missing."""
    switch = error.kind is kinds.OTHER and _PREFIX.match(f"{added} ")
    was_missing = re.search(r"(?i)not set|be set|required|missing", error.line)
    return bool(_WAY_ROUND.match(added) or (switch and not was_missing))


def _with_setting(call: Call, commands: list[Command], command: Command) -> list[str]:
    """Its words, then what the splitter looks through or sets apart, since that may be the mend."""
    parts = [
        part for word in command.words for part in ([word] if " " in word else word.split(","))
    ]
    setting = [one.words[-1] for one in commands if one.program in ("cd", "source", ".")]
    wrappers = re.findall(r"(?<![^\s(])g?timeout(?= +\d)", call.command[:MAX_COMMAND])
    moves = [word for word in setting if not word.startswith("/")]
    return [*parts, *moves, *wrappers, *_PREFIX.findall(call.command[:MAX_COMMAND])]


def _does_the_same(error: CallError, failed: Command, later: Command) -> bool:
    """`git status` does not mend `git push`, and `which x` does not mend `x`."""
    if later.captured or later.then == "||" or later.program in ("which", "type", "ls", "echo"):
        return False
    if {"--help", "-h", "--version", "install", "add"} & set(later.words) - set(failed.words):
        return False
    if error.kind in (kinds.MISSING_PROGRAM, kinds.MISSING_MODULE):
        return True
    if error.kind is kinds.UNKNOWN_TASK:
        return later.program == failed.program
    still = error.kind is kinds.UNKNOWN_OPTION and error.subject in later.words
    return called(later) == called(failed) and not still


def _changes(before: list[str], after: list[str]) -> list[str]:
    """Such as `-python` and `+python3`; none when the two are different commands."""
    dropped = [f"-{word}" for word in before if word not in after]
    changes = dropped + [f"+{word}" for word in after if word not in before]
    kept = len(before) - len(dropped)
    if kept < max(len(dropped), 1) or len(changes) > MAX_CHANGED or "\n" in "".join(changes):
        return []
    return changes


def _only_hides_it(failed: Call, later: Call) -> bool:
    """Running fewer tests mends nothing, and neither does hiding the exit status."""
    tests_ran = bool(summary(CheckRole.TESTS, failed.output).counts)
    return tests_ran or summary(CheckRole.TESTS, later.output).passed is False


def _recovery(failed: Call, later: Call) -> str:
    def words(call: Call, commands: list[Command]) -> list[str]:
        doing = (one for n, one in enumerate(commands) if n == 0 or one.program not in _DECORATION)
        found = [word for command in doing for word in command.words]
        return found + [x for x in _PREFIX.findall(call.command[:MAX_COMMAND]) if x not in found]

    old, new = commands_of(failed), commands_of(later)
    program = next((one.program for one in old if one.program != "cd"), "cd")
    changes = " ".join(_changes(words(failed, old), words(later, new)))
    return changes and one_line(re.sub(r"\b\d{2,}\b", "N", f"{program}: {changes}"))
