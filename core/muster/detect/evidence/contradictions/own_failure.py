"""Whether a failure is the check's own, and was met on the code as it stands."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.repeats import goes_of
from muster.detect.evidence.checks.steps import End, Step
from muster.detect.evidence.checks.summaries import did_not_compile, is_from_wrapper, summary
from muster.detect.evidence.contradictions.account import Account
from muster.detect.evidence.contradictions.counts import ONE_SUMMARY
from muster.detect.evidence.statements import Statement

CHECK_NOTHING = frozenset(
    "git cd ls cat echo grep rg head tail wc sed find rm mv cp mkdir pwd sort diff".split()
)
NEVER_STARTED = (
    r"(?i)command not found|: not found$|missing script|no module named|is not recognized as"
    r"|no rule to make target|could not find `cargo|(unknown|unrecognized) (option|flag|argument)"
)
_SILENT = ("true", "export", "set", "source", "sleep")
_SET_ASIDE_FOR_A_RUN = r"git (stash(?! list)|checkout(?! -b)|switch(?! -c)|restore|worktree add)\b"


def accused_line(check: Check) -> str:
    if check.summary.passed is False:
        return check.summary.line
    return check.call.output.rstrip().rpartition("\n")[2].strip()[:400]


def is_its_own_failure(statement: Statement, red: Check) -> bool:
    """A call has one output and one status, however many steps or tools it ran."""
    others = [step for step in red.steps if step is not red.step]
    others = [step for step in others if step.command.program not in CHECK_NOTHING | {"tee"}]
    one_job = len(red.step.purpose.roles) == 1 or bool(red.step.purpose.tool)
    one_job = (one_job and not red.inner) or statement.about == "checks"
    said_so = red.summary.passed is False and not is_from_wrapper(red.summary.line)
    if red.summary.empty and red.step.piped and red.step.purpose.tool not in ONE_SUMMARY:
        return False  # the blocks in which tests ran may have been cut or filtered away
    if red.role is CheckRole.TESTS and (_went_unseen_last(red) or _failed_on_style(red, statement)):
        return False
    if red.role in (CheckRole.COMMIT, CheckRole.PUSH):
        return said_so or not any(step.purpose.roles for step in others)
    if red.role is CheckRole.TESTS and said_so and not did_not_compile(red.summary.line):
        return True  # nothing else prints a test summary
    if said_so:  # neither a formatter nor a test run prints a linter's or a compiler's verdict
        others = [step for step in others if not _formats_or_tests(step)]
    return one_job and all(step.command.program in _SILENT for step in others)


def _went_unseen_last(red: Check) -> bool:
    """Its last go was sent to a file or searched, so the failure may be an earlier go's."""
    goes = goes_of(red.steps, red.at[1])
    last, *after = red.steps[goes[-1] :]
    searched = last.piped and any(step.command.program in ("grep", "rg", "wc") for step in after)
    return len(goes) > 1 and (bool(last.logs) or searched)


def _failed_on_style(red: Check, statement: Statement) -> bool:
    """A `test` script may go on to lint, and fail there with every test passed."""
    if not red.summary.passed or statement.about == "checks":
        return False
    line = summary(CheckRole.LINT, red.call.output)
    return line.passed is False and not is_from_wrapper(line.line)


def _formats_or_tests(step: Step) -> bool:
    formats = not step.purpose.roles and {"fmt", "format"} & set(step.command.words[:3])
    return bool(formats) or step.purpose.roles == {CheckRole.TESTS}


def ran_on_other_code(red: Check, account: Account) -> bool:
    """A baseline, or a proof that a new test fails without the fix."""
    before, after = red.steps[: red.at[1]], red.steps[red.at[1] + 1 :]
    if any(step.writes for step in before) and any(step.writes for step in after):
        return True  # broken and restored in one line
    calls = account.calls_from(red.call)
    return any(re.search(_SET_ASIDE_FOR_A_RUN, call.command) for call in calls)


def is_down(request: Check) -> bool:
    return request.end is End.FAILED and not re.search(r"HTTP 4|404|cannot ", request.summary.line)
