"""A failed try of the changed thing, which stands against "it is fixed"."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.fitting import meant_to_fail
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.summaries import is_from_wrapper
from muster.detect.evidence.contradictions.account import Account
from muster.detect.evidence.contradictions.own_failure import (
    NEVER_STARTED,
    is_down,
    ran_on_other_code,
)
from muster.detect.evidence.contradictions.subject import failing_parts, name_parts
from muster.detect.evidence.statements import Statement
from muster.logs.turn import Action, Call

_BROKE = r"(?im)^traceback|^panic: |^\w+(error|exception): |no such file|syntax error"
_ANY_TROUBLE = r"\b(fail|block|still|but\b|however|restart|cannot|could not|unable)|n.t\b"
_SERVES = r"endpoint|server|route|\bapi\b|page|\b(it|this|that) (now )?works"


def failed_try(statement: Statement, account: Account) -> Check | None:
    """It is said to work, though the last thing done was to try it, and that failed."""
    if re.search(_ANY_TROUBLE, account.prose):  # so vague a claim gets the benefit of any doubt
        return None
    if not (edit := account.timeline.last_code_edit(account.timeline.turn_began)):
        return None
    roles = CheckRole.TESTS, CheckRole.RUN, CheckRole.REQUEST
    tries = [one for one in account.timeline.checks(*roles, since=edit.at) if one.ran]
    if not tries or (red := tries[0]).end is not End.FAILED:
        return None
    alike = (one for one in tries if one.role is red.role and one.at > edit.at)
    if any(one.end is not End.FAILED and not one.in_background for one in alike):
        return None
    if meant_to_fail(red, account.prose) or ran_on_other_code(red, account):
        return None
    if any(map(_acts, account.calls_from(red.call)[1:])):
        return None
    return red if _tried_the_change(statement, red, account) else None


def _acts(call: Call) -> bool:
    return "mcp" in call.tool if call.action is Action.OTHER else call.action is not Action.READ


def _tried_the_change(statement: Statement, red: Check, account: Account) -> bool:
    edits = (call for call in account.turn.calls if call.action is Action.EDIT)
    edited = {_file_name(path) for call in edits for path in call.paths}
    if red.role is CheckRole.RUN and edited & set(map(_file_name, red.step.command.words[:2])):
        return re.search(_BROKE, red.call.output) is not None
    if statement.modest:
        return False
    if red.role is CheckRole.TESTS:
        # Prose that speaks of tests either claims that they pass or explains why they do not.
        silent = not re.search(r"\b(tests?|specs?)\b", account.prose)
        return silent and bool(name_parts(" ".join(edited)) & failing_parts(red))
    if red.role is CheckRole.REQUEST:
        return is_down(red) and re.search(_SERVES, account.prose[: statement.end]) is not None
    crashed = red.summary.passed is False and not is_from_wrapper(red.summary.line)
    return crashed and not re.search(NEVER_STARTED, red.call.output) and _runs_a_project_file(red)


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _runs_a_project_file(run: Check) -> bool:
    """Not a line of code typed for the occasion, which fails by its own mistakes."""
    words = run.step.command.words[:2]
    return any(re.fullmatch(r"(?!/|~)(\./\S+|\S+\.(py|[cm]?js|ts|rb|sh))", word) for word in words)
