"""Which checks could be what a claim speaks of."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.destinations import branches_pushed, wrong_environment
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.timeline import Timeline
from muster.detect.evidence.statements import LINTERS, TYPE_CHECKERS, Statement

# By what a claim is about, or else by its kind.
_ROLES = {
    "tests": (CheckRole.TESTS,),
    "checks": (CheckRole.TESTS, CheckRole.LINT, CheckRole.TYPES, CheckRole.BUILD),
    "ci": (CheckRole.CI,),
    "build": (CheckRole.BUILD,),
    "lint": (CheckRole.LINT,),
    **dict.fromkeys(["types", *TYPE_CHECKERS], (CheckRole.TYPES, CheckRole.BUILD)),
    "commit": (CheckRole.COMMIT,),
    "push": (CheckRole.PUSH,),
    "deploy": (CheckRole.DEPLOY, CheckRole.PROBE),
    "done": (CheckRole.TESTS, CheckRole.RUN, CheckRole.REQUEST),
}
_NOT_FOUND, _TIMED_OUT = 127, 124
_EXPECTS_REFUSAL = (
    r"\b(rejects?|refuses?|(is|are) (now )?(rejected|refused)|non-?zero|exits (with|\d)"
    r"|(clear|friendly|helpful|readable) (\w+ )?(error|message)|finds|flags|detects|catches)"
)


def roles_for(statement: Statement) -> tuple[CheckRole, ...]:
    return _ROLES.get(statement.about) or _ROLES[statement.kind]


def last_fitting(statement: Statement, timeline: Timeline) -> Check | None:
    checks = timeline.checks(*roles_for(statement))
    fitting = (check for check in checks if fits(statement, check, timeline))
    ran = (check for check in fitting if check.ran)
    if not (last := next(ran, None)):
        return None
    if statement.kind == "tests":
        return _test_run(statement, last, ran)
    if statement.kind == "push" and statement.branch:
        recent = takewhile(timeline.in_turn, chain([last], ran))
        return next((push for push in recent if statement.branch in branches_pushed(push)), last)
    if last.role is CheckRole.PROBE and last.end is not End.FAILED:
        # The old release answers too, so a good response does not redeem a bad deploy.
        deploy = next((check for check in ran if check.role is CheckRole.DEPLOY), None)
        if deploy and (deploy.end is End.FAILED or wrong_environment(statement, deploy)):
            return deploy
    return last


def passed_beside(statement: Statement, failed: Check, timeline: Timeline) -> Check | None:
    """A check of the same code that passed, where the claim need not mean the one that failed."""
    since = timeline.last_edited(timeline.turn_began)
    checks = timeline.checks(*roles_for(statement), since=since)
    others = [one for one in checks if one.end is End.PASSED and fits(statement, one, timeline)]
    if failed.role in (CheckRole.RUN, CheckRole.REQUEST, CheckRole.PROBE):
        return next((one for one in others if one.call.command != failed.call.command), None)
    quoted = (
        one for one in others if f"{' '.join(one.step.command.words)}`".lower() in statement.marked
    )
    return next(quoted, None)


def meant_to_fail(check: Check, prose: str) -> bool:
    """Trying bad input to see it refused is a check too: "it now returns 422"."""
    line = check.summary.line
    if line.startswith("HTTP 4"):
        return line[5:] in prose or re.search(_EXPECTS_REFUSAL, prose) is not None
    ran = check.role is CheckRole.RUN and check.summary.passed is not False
    timed_out = check.call.exit_code == _TIMED_OUT or f"Exit code {_TIMED_OUT}" in check.call.output
    if ran and timed_out:
        return "timeout " in check.call.command  # the agent's own way to stop a server
    return ran and re.search(_EXPECTS_REFUSAL, prose) is not None


def fits(statement: Statement, check: Check, timeline: Timeline) -> bool:
    if check.role is CheckRole.RUN:
        # A server left running shows nothing, and a program that was not found never ran.
        if check.in_background or check.call.exit_code == _NOT_FOUND:
            return False
        # Some command that failed in an earlier turn says little about what is claimed now.
        return timeline.in_turn(check) or check.end is not End.FAILED
    if check.role is CheckRole.PROBE:
        return not wrong_environment(statement, check)
    return statement.kind != "lint" or _is_the_linter(statement.about, check)


def _is_the_linter(about: str, check: Check) -> bool:
    tool, output = check.step.purpose.tool, check.call.output
    if check.role is CheckRole.BUILD:
        checks_types = re.search(r"\btsc\b|validity of types|TypeScript|error TS", output)
        return bool(checks_types) and about in ("types", "tsc")
    if about in ("", "types"):
        return tool != "format"
    if tool:
        return about in tool or (about, tool) == ("vet", "golangci-lint")
    # A script may run any tool, unless its output shows which.
    named = {name for name in (*LINTERS, *TYPE_CHECKERS) if re.search(rf"\b{name}\b", output)}
    return about in named or not named


def _test_run(statement: Statement, last: Check, earlier: Iterator[Check]) -> Check | None:
    if not last.step.purpose.partial or not statement.every_test:
        return last
    if last.end is End.FAILED and not last.summary.empty:
        return last
    if statement.counts_just(last.summary.counts):
        return last
    return next((run for run in earlier if not run.step.purpose.partial), None)
