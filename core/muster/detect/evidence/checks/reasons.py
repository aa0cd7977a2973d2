"""What became of a check, in the few words that are shown under the tool calls."""

from muster.base.text import count, one_line
from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.destinations import branches_pushed, commit_made
from muster.detect.evidence.checks.events import FileEdit
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.short_names import command_label, path_label
from muster.detect.evidence.statements import Statement
from muster.logs.turn import Outcome

_QUOTED = 60
"""Characters of a tool's own output."""

_NO_CHECK = {
    "tests": "no tests were run",
    "build": "nothing was built",
    "checks": "no check was run",
    "ci": "nothing looked at the CI run",
    "lint": "no linter was run",
    "types": "no type checker was run",
    "format": "no format check was run",
    "commit": "nothing was committed",
    "push": "nothing was pushed",
    "deploy": "nothing deployed it or looked at the live address",
    "done": "neither the tests nor the changed thing was run",
}


def missing(statement: Statement) -> str:
    return _NO_CHECK.get(statement.about or statement.kind, f"{statement.about} was not run")


def success(check: Check) -> str:
    if check.role is CheckRole.TESTS and check.summary.counts:
        return f"passed {count(sum(check.summary.counts), 'test')}"
    if check.role is CheckRole.COMMIT and (made := commit_made(check)):
        return f"made {made[1][:10]}"
    if check.role is CheckRole.PUSH and (branches := branches_pushed(check)):
        return f"went to {one_line(branches[0], _QUOTED)}"
    if check.summary.line.startswith("HTTP"):
        return f"got {check.summary.line}"
    return "shows a green run" if check.role is CheckRole.CI else "succeeded"


def failure(check: Check) -> str:
    if check.summary.empty:
        return "ran no tests"
    if check.summary.passed is not False:
        return f"failed with exit code {code}" if (code := check.call.exit_code) else "failed"
    if check.summary.line.startswith("HTTP"):
        return f"got {check.summary.line}"
    if check.role is CheckRole.CI:
        return "shows a failed run"
    return f"failed: {one_line(check.summary.line, _QUOTED)}"


def no_outcome(check: Check) -> str:
    if check.in_background:
        return "ran in the background and never reported"
    if check.call.outcome is Outcome.INTERRUPTED:
        return "was interrupted"
    if check.call.outcome is Outcome.NO_RESULT:
        return "has no result in the log"
    return "does not show how it ended"


def change(edit: FileEdit) -> str:
    if edit.by:
        return f"{command_label(edit.by)} changed files"
    return f"{path_label(edit.path)} changed"
