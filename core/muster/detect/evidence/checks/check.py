"""One step of a command line, taken as a check of one thing."""

import re
from dataclasses import dataclass
from functools import cached_property

from muster.detect.evidence.checks.inner import runs_tasks
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.repeats import goes_of, loops, passing_end
from muster.detect.evidence.checks.short_names import command_label
from muster.detect.evidence.checks.silence import passed_quietly
from muster.detect.evidence.checks.steps import End, Step, ending, shown
from muster.detect.evidence.checks.summaries import (
    Summary,
    is_from_wrapper,
    part_of,
    without_wrapper_lines,
)
from muster.logs.turn import Call, Outcome

Moment = tuple[int, int]
"""The number of a call in its session, and of a step in that call."""

_SAID = {True: End.PASSED, False: End.FAILED, None: End.UNKNOWN}
_ALWAYS_READ = (CheckRole.TESTS, CheckRole.REQUEST, CheckRole.PROBE)


def _no_such_script(step: Step, call: Call) -> bool:
    missing = re.search(r'Missing script: "?([\w:-]+)|has a "([\w:-]+)" script', call.output)
    return missing is not None and (missing[1] or missing[2]) in step.command.words


@dataclass(eq=False)
class Check:
    """Its output is read only if a claim comes to rest on it."""

    at: Moment
    role: CheckRole
    call: Call
    steps: tuple[Step, ...]

    @property
    def step(self) -> Step:
        return self.steps[self.at[1]]

    @property
    def label(self) -> str:
        label = command_label(self.step.command)
        return f"the hook of {label}" if self.inner and self.step.purpose.tool == "git" else label

    @property
    def in_background(self) -> bool:
        return self.call.outcome is Outcome.BACKGROUND or self.step.command.then == "&"

    @property
    def ran(self) -> bool:
        """False when an earlier step of its `&&` chain failed, or there is no such script."""
        if runs_tasks(self.step) and self.step.piped and _no_such_script(self.step, self.call):
            return False
        return len(self.steps) == 1 or self.end is not End.NOT_RUN

    @cached_property
    def summary(self) -> Summary:
        output, words = self.call.output, self.step.command.words
        same = [n for n, step in enumerate(self.steps) if step.command.words == words]
        if self.role is CheckRole.TESTS and len(same) > 1:
            output = part_of(output, same.index(self.at[1]), len(same))
        if self.step.purpose.tool and any(runs_tasks(step) for step in self.steps):
            output = without_wrapper_lines(output)  # they are about the task
        found = shown(self.step, self.role, output)
        cleared = self._after_a_repeat(output) if found.passed is False else None
        return found if cleared is None else cleared

    def _after_a_repeat(self, output: str) -> Summary | None:
        """A failure that the same line went on to clear. A loop may have checked other things."""
        goes = goes_of(self.steps, self.at[1])
        is_last_go = len(goes) > 1 and goes[-1] == self.at[1]
        if not is_last_go and not loops(self.call.command):
            return None
        if not (end := passing_end(self.step, self.role, output)):
            return None
        return shown(self.step, self.role, end) if is_last_go else Summary()

    @property
    def inner(self) -> bool:
        """A script or a git hook ran it, so the step's status speaks for other things too."""
        return self.role not in self.step.purpose.roles

    @property
    def alone(self) -> bool:
        """No other step of its line is a check, so the output is likely its own."""
        return sum(bool(step.purpose.roles) for step in self.steps) == 1

    @cached_property
    def end(self) -> End:
        """By the exit status and the output together."""
        if self.inner:
            return self._inner_end()
        by_status = ending(self.call, self.steps, self.at[1])
        if by_status is End.NOT_RUN or self.call.outcome is Outcome.BACKGROUND:
            return by_status
        said = self.summary.passed
        # Looking at a pipeline succeeds whatever state the pipeline is in.
        if by_status is End.UNKNOWN or self.role is CheckRole.CI:
            quiet = said is None and passed_quietly(self.call, self.steps, self.at[1], self.role)
            return End.PASSED if quiet else _SAID[said]
        if by_status is End.FAILED:
            only_tests_failed = said and CheckRole.TESTS in self.step.purpose.roles - {self.role}
            return End.PASSED if only_tests_failed else End.FAILED
        # A flag or a script can force exit 0, but a complaint may be another step's.
        complains = said is False and (self.alone or self.role in _ALWAYS_READ)
        return End.FAILED if complains else End.PASSED

    def _inner_end(self) -> End:
        role = self.step.purpose.chief_role or CheckRole.RUN
        outer = Check(self.at, role, self.call, self.steps).end
        said = None if is_from_wrapper(self.summary.line) else self.summary.passed
        by_a_hook = role in (CheckRole.COMMIT, CheckRole.PUSH)
        if self.role is CheckRole.TESTS and said is False and not by_a_hook:
            return End.FAILED
        if outer in (End.PASSED, End.NOT_RUN):
            return End.UNKNOWN if said is False and outer is End.PASSED else outer
        # What it printed before it failed may be only the first of several suites.
        return End.UNKNOWN if said and outer is End.FAILED else _SAID[said]
