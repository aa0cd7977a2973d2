"""What an episode shows the agent to have left out: a check of this project's, or a file."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from muster.lessons.check_names import Checked, CheckRole, checks_in, checks_run
from muster.lessons.turn_cues import code_paths, project_paths
from muster.logs.turn import Action, Call, Outcome, Turn

_READ = 4_000
_PROMPT = r"(?:\$|❯|➜ +\S+(?: git:\S+)?(?: ✗)?|PS .+?>|\S{1,40}@\S{1,200}(?: \S+)? ?[%$]) +"
_NEVER_PROSE = r"(?:npm|pnpm|yarn|bun|npx|node|cargo|dotnet|mise|uv|pytest|python3?|go run)"
_TYPED = rf"(?m)^(?:{_PROMPT}|(?={_NEVER_PROSE} .*\n))(\S.*)"
"""A command in a paste: after a shell's prompt, or at the head of a line with output below."""
_WENT_WRONG = r"(?i)error|fail|fatal|panic|exception|undefined|not found"
_CI = r"\b(?:ci|pipeline|checks|workflow|actions?)(?: \w+){0,3} fail|\bfailing (?:\w+ )?checks"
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
_SUITES = r"(?i)e2e|integration|smoke"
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
    claimed = before[-1]
    only_prose = project_paths(claimed, claimed.calls) and not code_paths(claimed, claimed.calls)
    if not edits or only_prose or claimed.lossy:
        return None
    since = calls[edits[-1] + 1 :]
    if any(x.action is Action.DELEGATE for x in since) and not any(x.subagent for x in since):
        return None  # a subagent whose log is missing may have run it
    ran, known = checks_run(since), checks_run(calls)
    reply = reply if len(reply) < 2 * _READ else f"{reply[:_READ]}\n{reply[-_READ:]}"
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


def unvisited_deploy(claimed: Turn) -> str:
    """The command that deployed, when nothing after it can have looked at the result."""
    for call in reversed(() if claimed.lossy else claimed.calls):
        if deploys := [one for one in checks_run([call]) if CheckRole.DEPLOY in one.roles]:
            return "" if "://" in call.command else deploys[-1].name
        if call.action not in (Action.READ, Action.EDIT) and not call.command.startswith("git "):
            break
    return ""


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
    pasted = re.sub(r"\\ *\r?\n", " ", reply)
    for typed in re.finditer(_TYPED, pasted):
        if re.search(_WENT_WRONG, pasted[typed.end() :]):
            ran = checks_in(typed[1].strip())[:1]
            yield from (one for one in ran if CheckRole.DEPLOY not in one.roles)
    for one in sorted(afterwards + known, key=lambda one: -len(one.name)):
        named = rf"{re.escape(one.name)}[`'\"”]? (?:\w+ ){{0,3}}{_FAILS}"
        if one.is_static and re.search(named, reply):
            yield one
    for role in _roles_blamed(reply):
        fitting = [one for one in afterwards if role in one.roles and "fix" not in one.name]
        if role is CheckRole.TESTS and (suite := re.search(_SUITES, reply[:300])):
            suites = [one for one in afterwards + known if suite[0].lower() in one.name]
            yield from (one for one in suites if role in one.roles)
            continue
        whole = [one for one in fitting if not one.narrowed]
        passed = {one.name for one in whole if not one.failed}
        yield from (one for one in whole if one.failed and one.name in passed)
        # Without a failure to go by, it must be the lone candidate of a turn that mended code.
        lone = whole or (fitting if role is CheckRole.LINT else [])
        if len({one.name for one in lone}) == 1 and fix and code_paths(fix, fix.calls):
            yield lone[-1]
    if fix and re.search(_CI, reply[:300], re.IGNORECASE):
        at_first = checks_run(takewhile(lambda call: call.action is not Action.EDIT, fix.calls))
        mended = {one.name for one in afterwards[len(at_first) :] if not one.failed}
        yield from (x for x in at_first if x.is_static and x.failed and x.name in mended)


def _roles_blamed(reply: str) -> list[CheckRole]:
    said = [
        role
        for role, word in _ROLE_WORDS.items()
        if re.search(rf"(?i)\b(?:{word})(?: \w+){{0,3}} {_FAILS}", reply[:300])
    ]
    return said or [role for role, sign in _PASTED.items() if re.search(sign, reply)]


def _covered(check: Checked, ran: list[Checked], calls: Sequence[Call]) -> bool:
    if any(one.name == check.name and (check.narrowed or not one.narrowed) for one in ran):
        return True
    if check.is_static:
        return False
    # The program itself can be started in many ways.
    return any(not one.is_static for one in ran) or any(check.name in x.command for x in calls)


def _edits_code(turn: Turn, call: Call) -> bool:
    return call.outcome is Outcome.OK and bool(code_paths(turn, [call]))
