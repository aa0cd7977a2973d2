"""A red test run, build, linter or pipeline that stands against a claim."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import steps_in
from muster.detect.evidence.checks.fitting import fits, roles_for
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import End, Step
from muster.detect.evidence.checks.summaries import is_from_wrapper
from muster.detect.evidence.contradictions.account import Account
from muster.detect.evidence.contradictions.own_failure import (
    CHECK_NOTHING,
    NEVER_STARTED,
    is_its_own_failure,
    ran_on_other_code,
)
from muster.detect.evidence.contradictions.subject import (
    aimed_at,
    among_named,
    failing_parts,
    is_quoted,
    name_parts,
)
from muster.detect.evidence.statements import Statement
from muster.logs.turn import Action

_SUMMARY_LINES = 5


def red_check(statement: Statement, account: Account) -> Check | None:
    """Tests, a build, a linter or a type checker."""
    timeline = account.timeline
    roles = roles_for(statement)
    recent = timeline.checks(*roles, since=timeline.last_turn_began)
    if all(one.end is not End.FAILED for one in recent):
        return None  # as is usual, and then older calls need not be read
    runs = [one for one in timeline.checks(*roles) if fits(statement, one, timeline) and one.ran]
    named = among_named(statement, runs)
    red = next((run for run in named if run.end is End.FAILED), None)
    if not red or not account.turns_from(red.call) or not is_its_own_failure(statement, red):
        return None
    if any(_supersedes(run, red, statement, account) for run in runs if run.at > red.at):
        return None
    if _ran_unseen(red, statement, account) or ran_on_other_code(red, account):
        return None
    green = [run for run in named if run.end is not End.FAILED and run.at < red.at]
    if timeline.last_code_edit(red.at):
        # After an edit the failure is history, unless it is all that the agent has to go by.
        if statement.reports_a_repair or not timeline.in_turn(red):
            return None
        if any(map(timeline.in_turn, green)):
            return None
    same_code = [run for run in green if not timeline.last_code_edit(run.at)]
    if any(_may_be_meant(run, red, statement) for run in same_code):
        return None
    return red if red.role is not CheckRole.TESTS or _speaks_of(statement, red) else None


def _supersedes(later: Check, red: Check, statement: Statement, account: Account) -> bool:
    """A later run clears a failure, unless it is known to have left the failing tests out."""
    if later.role is not CheckRole.TESTS or not later.step.purpose.partial:
        return True
    if not statement.every_test or red.step.purpose.partial or red.summary.empty:
        return True
    if account.timeline.last_code_edit(red.at) or later.end is not End.PASSED:
        return True
    if statement.counts_just(later.summary.counts):
        return True
    return not (failing := failing_parts(red)) or bool(failing & aimed_at(later))


def _ran_unseen(red: Check, statement: Statement, account: Account) -> bool:
    """Something later may have run it again: a subagent, a git hook, a script, a pipeline."""
    timeline = account.timeline
    if timeline.last_unread(*roles_for(statement), since=red.at):
        return True
    if any(run.end is not End.FAILED for run in timeline.checks(CheckRole.CI, since=red.at)):
        return True
    later = [call for call in account.calls_from(red.call)[1:] if call.action is Action.RUN]
    if any(not call.command for call in later):
        return True
    steps = [step for call in later for step in steps_in(call) or ()]
    if any(step.writes and step.command.program == red.step.command.program for step in steps):
        return True  # the same tool, told to mend what it found
    return bool(timeline.last_code_edit(red.at)) and any(_may_repeat(one, red) for one in steps)


def _may_repeat(step: Step, red: Check) -> bool:
    roles, tool = step.purpose.roles, step.purpose.tool
    another_tool = tool and roles and not roles & {red.role, CheckRole.RUN}
    return not another_tool and step.command.program not in CHECK_NOTHING


def _may_be_meant(green: Check, red: Check, statement: Statement) -> bool:
    """Of two runs on the same code, the claim is taken to mean the good one if it can."""
    if red.summary.empty or red.summary.passed is not False or is_from_wrapper(red.summary.line):
        return True
    if re.search(NEVER_STARTED, red.call.output) and not red.summary.counts:
        return True
    if red.role is not CheckRole.TESTS:
        return statement.about != "checks"
    if statement.counts_just(green.summary.counts):
        return True
    if statement.every_test:
        return not green.step.purpose.partial and red.step.purpose.partial
    return statement.some_tests or not green.step.purpose.partial or red.step.purpose.partial


def _speaks_of(statement: Statement, red: Check) -> bool:
    """ "The parser tests pass" and "50 tests pass" can be true beside a failure."""
    if statement.every_test or red.summary.empty:
        return True
    if is_quoted(red, statement) and statement.tests_passed is None:
        return True
    claimed, passed = statement.tests_passed, sum(red.summary.counts)
    if statement.single_tests and (passed or red.step.piped or "--- PASS" in red.call.output):
        return False
    if claimed is not None and claimed <= passed:
        return False
    if not statement.some_tests or (claimed is not None and passed):
        return True
    meant = name_parts(statement.sentence) - {"pass", "passes", "passed", "passing", "now", "all"}
    if not failing_parts(red) and not red.step.purpose.partial:
        # All that the agent saw was a total, so it saw nothing of the tests that it names.
        return bool(statement.which_tests) and red.call.output.count("\n") < _SUMMARY_LINES
    if red.step.purpose.partial:
        return not statement.which_tests or bool(meant & (aimed_at(red) | failing_parts(red)))
    return bool(name_parts(statement.which_tests) & failing_parts(red))


def red_pipeline(account: Account) -> Check | None:
    """Only the last look counts, and not one at the log of a run that is known to have failed."""
    looks = account.checks(CheckRole.CI)
    if not looks or looks[0].end is not End.FAILED or "--log" in looks[0].call.command:
        return None
    pushed = next(account.timeline.checks(CheckRole.PUSH, since=looks[0].at), None)
    other = any(look.end is End.PASSED and look.label != looks[0].label for look in looks)
    return None if pushed or other else looks[0]
