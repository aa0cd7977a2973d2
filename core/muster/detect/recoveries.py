"""A command that failed and the changed one that worked, and those that recur across sessions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from muster.base.shells.splitting import Command, UnreadableCommand, split
from muster.base.text import one_line
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.summaries import summary
from muster.logs.turn import Action, Call, Outcome, Turn

WITHIN = 4
"""The mend comes within this many commands of the failure."""
MAX_CHANGED = 8
"""With more words changed than this, it is another command, not a mended one."""
MAX_COMMAND = 1_000

_ACTS = (Action.RUN, Action.EDIT)
_DECORATION = {"head", "tail", "tee", "echo", "true", "sort", "wc", "cat", "grep"}
_SEARCHES = {"ls", "cat", "grep", "rg", "find", "head", "tail", "which", "test", "diff", "stat"}
_ERROR_WORDS = (
    *("error", "fatal", "not found", "no such", "denied", "cannot", "can't", "unknown", "invalid"),
    *("unrecognized", "failed", "not recognized", "no module", "missing", "usage:", "rejected"),
    *("refused", "not allowed", "timed out", "no rule"),
)
_WRONG_WORD = (
    r"(?i)unknown|not a \S+ command|no such (sub)?command|missing script|no rule to make"
    r"|command not found|: not found|not recognized|unsupported|no module named|please use"
)


@dataclass(frozen=True, slots=True)
class Recovery:
    session: str
    turn: str
    project: str
    failed_call: str
    fixed_call: str
    failed: str
    fixed: str
    """The two commands."""
    error: str
    key: str
    """The program, the words dropped and the words added: equal for the same mistake and mend."""


@dataclass(frozen=True, slots=True)
class Recurring:
    key: str
    recoveries: tuple[Recovery, ...]
    sessions: int


def find_recoveries(turns: Sequence[Turn]) -> list[Recovery]:
    return [recovery for turn in turns for recovery in _in_turn(turn)]


def recurring(recoveries: Iterable[Recovery]) -> list[Recurring]:
    """Those met in two sessions or more, most first. A fork repeats calls, which count once."""
    groups: dict[str, dict[str, Recovery]] = {}
    for recovery in recoveries:
        groups.setdefault(recovery.key, {}).setdefault(recovery.failed_call, recovery)
    found = (
        Recurring(key, tuple(group.values()), len({one.session for one in group.values()}))
        for key, group in groups.items()
    )
    return sorted((one for one in found if one.sessions > 1), key=lambda r: (-r.sessions, r.key))


def _in_turn(turn: Turn) -> Iterator[Recovery]:
    calls = [call for call in turn.calls if call.action in _ACTS]
    mends: set[str] = set()
    for number, failed in enumerate(calls):
        if failed.outcome is not Outcome.FAILED or failed.action is not Action.RUN:
            continue
        tries = _next_tries(failed, calls[number + 1 : number + 1 + WITHIN])
        if not tries or not (error := _error(failed)):
            continue
        for later in tries:
            if later.id not in mends and (key := _mend(failed, error, later)):
                mends.add(later.id)
                yield Recovery(
                    session=turn.session,
                    turn=turn.id,
                    project=turn.project,
                    failed_call=failed.id,
                    fixed_call=later.id,
                    failed=failed.command,
                    fixed=later.command,
                    error=error,
                    key=key,
                )
                break


def _next_tries(failed: Call, following: list[Call]) -> list[Call]:
    """The commands that worked. After an edit or a plain retry, the command was not the mistake."""
    tries = []
    for later in following:
        if later.action is Action.EDIT or later.command == failed.command:
            break
        if later.outcome is Outcome.OK and later.subagent == failed.subagent:
            tries.append(later)
    return tries


def _mend(failed: Call, error: str, later: Call) -> str:
    """The key of the change, if `later` is the failed command mended."""
    if error in later.output:
        return ""
    old, new = _commands(failed), _commands(later)
    program = next((one.program for one in old if one.program != "cd"), "cd")
    if program in _SEARCHES or len(new) < len(old):
        return ""
    changes = _changes(_words(failed, old), _words(later, new))
    # `git status` does not mend `git push`, unless the complaint was about that very word.
    dropped_a_verb = any(change[0] == "-" and change[1:].isalpha() for change in changes)
    if dropped_a_verb and not re.search(_WRONG_WORD, failed.output):
        return ""
    if not changes or _only_hides_it(failed, later):
        return ""
    return one_line(re.sub(r"\b\d{2,}\b", "N", f"{program}: {' '.join(changes)}"))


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


def _commands(call: Call) -> list[Command]:
    """Without the filters and echoes that dress a command up."""
    try:
        commands = split(call.command, call.shell) if len(call.command) <= MAX_COMMAND else []
    except UnreadableCommand:
        return []
    return [one for n, one in enumerate(commands) if n == 0 or one.program not in _DECORATION]


def _words(call: Call, commands: list[Command]) -> list[str]:
    """The splitter looks through `VAR=x` and `sudo`, but either may be the mend."""
    words = [word for command in commands for word in command.words]
    prefixes = re.findall(r"(?<!\S)(?:[A-Z_]+=\S*|sudo)(?=\s)", call.command[:MAX_COMMAND])
    return words + [prefix for prefix in prefixes if prefix not in words]


def _error(call: Call) -> str:
    """The first line that names an error, or the last of a traceback."""
    lines = call.output.split("\n")[-40:]
    if "Traceback" in call.output:
        lines.reverse()
    for line in lines:
        if any(map(line.lower().__contains__, _ERROR_WORDS)) and "Error: Exit code" not in line:
            return one_line(line, 160)
    return ""
