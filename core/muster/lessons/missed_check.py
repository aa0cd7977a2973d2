"""What an episode shows the agent to have left out: a check of this project's, or a file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muster.lessons.spelling import Checked, CheckRole, checks_in, checks_run
from muster.lessons.turn_cues import code_paths, project_paths
from muster.logs.turn import Action, Call, Outcome, Turn

_READ = 4_000
_TYPED = r"(?m)^(?:\$|❯|➜ +\S+(?: git:\S+)?(?: ✗)?|PS [^>\n]+>|\S+@\S+(?: \S+)? ?[%$]) +(\S.*)"
"""A command after a shell's prompt."""
_FAILS = r"(?:fail\w*|broken|breaks|broke|red|errors?|not passing)\b"
_ROLE_WORDS = {
    CheckRole.LINT: r"lint\w*|clippy|ruff|eslint",
    CheckRole.TYPES: r"type.?check\w*|mypy|pyright|tsc",
    CheckRole.BUILD: r"builds?",
    CheckRole.TESTS: r"tests?",
}
_PASTED = {
    CheckRole.LINT: r"(?m)^\[lint[\]:]|golangci-lint|\d+ problems? \(\d+ errors?",
    CheckRole.TYPES: r"error TS\d{4}|Found \d+ errors? in \d+ files?",
    CheckRole.TESTS: r"--- FAIL: |\bFAILED \S+::",
}
_LEFT_OUT = r"(?i)\b(?:missed|forgot(?: to update| about)?|(?:did ?n[o']?t|not) update)\b(.*)"


class Missed(NamedTuple):
    check: Checked
    relied_on: str
    """The nearest check that did run after the last edit; empty if none did."""
    earlier: bool
    """The missed one had run, but before that edit."""


def missed_check(before: Sequence[Turn], reply: str, fix: Turn | None) -> Missed | None:
    """`before` is the conversation up to the claim. None unless the log proves the omission."""
    placed = [(turn, call) for turn in before for call in turn.calls]
    calls = [call for _, call in placed]
    edits = [number for number, (turn, call) in enumerate(placed) if _edits_code(turn, call)]
    if not edits or before[-1].lossy:
        return None
    since = calls[edits[-1] + 1 :]
    if any(call.action is Action.DELEGATE or call.outcome is Outcome.BACKGROUND for call in since):
        return None  # it may have run out of sight
    ran, known = checks_run(since), checks_run(calls)
    reply = reply[:_READ]
    check = next(_that_showed_it(reply, known, fix), None)
    if check is None or _covered(check, ran, since):
        return None
    static = [one for one in ran if one.is_static]
    alike = [one for one in static if one.roles & check.roles]
    others = alike or [one for one in static if CheckRole.TESTS in one.roles] or static
    relied_on = ""
    if others:
        widest = min(reversed(others), key=lambda one: one.narrowed)
        relied_on = f"{'only part of ' * widest.narrowed}`{widest.name}`"
    earlier = any(one.name == check.name and not one.narrowed for one in known)
    return Missed(check, relied_on, earlier)


def missed_files(claimed: Turn, reply: str, fix: Turn | None) -> list[str]:
    """Files that the person says were left out, and that the agent edited only then."""
    said = re.search(_LEFT_OUT, reply[:_READ])
    if not said or fix is None:
        return []
    named = set(re.findall(r"[\w.-]+(?:/[\w.-]+)*\.\w+", said[1][:300]))
    new = set(project_paths(fix, fix.calls)) - set(project_paths(claimed, claimed.calls))
    return sorted(str(path) for path in new if str(path) in named)[:3]


def _that_showed_it(reply: str, known: list[Checked], fix: Turn | None) -> Iterator[Checked]:
    """The surest first: what the person ran or named, then what the agent ran to mend it."""
    afterwards = checks_run(fix.calls) if fix else []
    for line in re.findall(_TYPED, reply):
        yield from checks_in(line.rstrip("\\\r "))[:1]
    for one in sorted(afterwards + known, key=lambda one: -len(one.name)):
        if one.is_static and re.search(rf"{re.escape(one.name)}`? (?:\w+ ){{0,3}}{_FAILS}", reply):
            yield one
    for role in _roles_blamed(reply):
        fitting = [one for one in afterwards if role in one.roles and not one.narrowed]
        passed = {one.name for one in fitting if not one.failed}
        yield from (one for one in fitting if one.failed and one.name in passed)
        # Of several linters or suites, only a failure tells which one the person meant.
        if role is not CheckRole.TESTS and len(passed) == 1:
            yield fitting[-1]


def _roles_blamed(reply: str) -> list[CheckRole]:
    said = [
        role
        for role, word in _ROLE_WORDS.items()
        if re.search(rf"(?i)\b(?:{word})(?: \w+){{0,3}} {_FAILS}", reply[:300])
    ]
    return said or [role for role, sign in _PASTED.items() if re.search(sign, reply)]


def _covered(check: Checked, ran: list[Checked], calls: Sequence[Call]) -> bool:
    if any(one.name == check.name and not one.narrowed for one in ran):
        return True
    if check.is_static:
        return False
    # The program itself can be started in many ways.
    return any(not one.is_static for one in ran) or any(check.name in x.command for x in calls)


def _edits_code(turn: Turn, call: Call) -> bool:
    return call.outcome is Outcome.OK and bool(code_paths(turn, [call]))
