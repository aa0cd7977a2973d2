"""How a whole call really ended, for showing it: a pipe can hide a failure behind exit 0."""

import re
from typing import NamedTuple

from muster.detect.evidence.checks import events
from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import PlacedCall
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.silence import trouble
from muster.detect.evidence.checks.steps import STOPPED, End
from muster.logs.turn import Call, Outcome

_LOOKING = (CheckRole.RUN, CheckRole.REQUEST, CheckRole.PROBE)
"""Their output is mostly data, so silence after a pipe is no cause for doubt."""


class CallResult(NamedTuple):
    passed: bool | None
    """None when the log does not show it."""
    line: str = ""
    """The line of output that tells, if there is one."""


def result_of(call: Call) -> CallResult:
    if call.outcome not in (Outcome.OK, Outcome.FAILED):
        return CallResult(None)
    checks = _checks(call)
    for check in checks:
        if check.end is End.FAILED and check.summary.passed is False:
            ran_nothing = check.summary.empty and call.outcome is Outcome.OK
            return CallResult(None if ran_nothing else False, check.summary.line)
    if call.exit_code in STOPPED:
        return CallResult(None)
    if call.outcome is Outcome.FAILED or any(check.end is End.FAILED for check in checks):
        return CallResult(False, _complaint(call.output))
    if any(check.end is End.UNKNOWN and check.role not in _LOOKING for check in checks):
        return CallResult(None)
    return CallResult(True, next((one.summary.line for one in checks if one.summary.passed), ""))


def _checks(call: Call) -> list[Check]:
    """Each step in its chief role, the last step first."""
    found = events.checks(tuple(CheckRole), PlacedCall(0, call, call.folder, ()))
    return list({check.at: check for check in found}.values())[::-1]


def _complaint(output: str) -> str:
    output = re.sub(r"^Exit code \d+\s*", "", output)
    return trouble(output) or output.rstrip().rpartition("\n")[2].strip()[:400]
