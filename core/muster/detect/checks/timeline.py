"""A session's calls as checks and edits, in the order they happened."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from muster.base.shell import Unreadable
from muster.base.text import one_line
from muster.detect.checks.purpose import Role
from muster.detect.checks.steps import End, Step, ending, shown, steps_of
from muster.detect.checks.summaries import Summary, summary
from muster.detect.checks.writes import CHECKED_OUT, REFORMATTED, in_project, is_prose, moved_to
from muster.history.turn import Action, Call, Outcome, Turn

# Tools other than a shell, whose results are not read, by a word in their name.
_OTHER_TOOLS = {
    Role.TESTS: "test",
    Role.COMMIT: "commit",
    Role.PUSH: "push",
    Role.DEPLOY: "deploy|vercel|netlify|railway",
    Role.TYPES: "diagnostics|get_?errors",
    Role.LINT: "lint|diagnostics|get_?errors",
    Role.RUN: "browser|playwright|chrome|puppeteer|execute",
}
# Most commands only look at something, and splitting one costs far more than this.
_ONLY_LOOKS = re.compile(
    r"(?:ls|cat|rg|grep|head|tail|wc|git (?:status|diff|log|show))\b[^;&|>\n(`]*"
)
_NOTHING_REWRITTEN = r"(?i)already up.to.date|no local changes to save|already on '|is up to date\."
_NOTHING_REFORMATTED = r"(?m)^(All done.*\n)?\d+ files? left unchanged|^All checks passed"


@dataclass(frozen=True)
class Check:
    """One step in one role. Its output is read only if a claim comes to rest on it."""

    order: int
    role: Role
    call: Call
    steps: tuple[Step, ...]
    number: int

    @property
    def step(self) -> Step:
        return self.steps[self.number]

    @property
    def label(self) -> str:
        return f"`{one_line(' '.join(self.step.command.words), 60)}`"

    @cached_property
    def summary(self) -> Summary:
        return shown(self.step, self.role, self.call.output)

    @cached_property
    def end(self) -> End:
        by_status = ending(self.call, self.steps, self.number)
        said = self.summary.passed
        if by_status is End.NOT_RUN or self.call.outcome is Outcome.BACKGROUND:
            return by_status
        if by_status is End.UNKNOWN:
            return End.UNKNOWN if said is None else End.PASSED if said else End.FAILED
        if by_status is End.FAILED:
            only_tests_failed = said and Role.TESTS in self.step.purpose.roles - {self.role}
            return End.PASSED if only_tests_failed else End.FAILED
        # A flag or a script can force exit 0, but a complaint may be another step's.
        alone = sum(bool(step.purpose.roles) for step in self.steps) == 1
        trusts_output = self.role in (Role.TESTS, Role.REQUEST, Role.PROBE, Role.CI) or alone
        return End.FAILED if said is False and trusts_output else End.PASSED


class Edit(NamedTuple):
    order: int
    path: str
    call: Call


class Unread(NamedTuple):
    """A call that may have been a check, though nothing can be read from it."""

    order: int
    call: Call
    why: str


class Timeline:
    def __init__(self) -> None:
        self.checks: dict[Role, list[Check]] = defaultdict(list)
        self.unread: dict[Role, Unread] = {}
        self.last_edit: Edit | None = None
        """The latest that would need committing."""
        self.last_code_edit: Edit | None = None
        self.failed_edit: Edit | None = None
        self.turn_began = 0
        self.turn_calls: tuple[Call, ...] = ()
        self._order = 0
        self._roots: dict[str, None] = {}
        self._logs: dict[str, list[Check]] = {}

    def add(self, turn: Turn) -> None:
        self.turn_began, self.turn_calls = self._order, turn.calls
        self._roots |= dict.fromkeys([turn.folder, turn.project])
        last_by_subagent = max(
            (n for n, call in enumerate(turn.calls) if call.subagent), default=-1
        )
        for number, call in enumerate(turn.calls):
            if call.outcome is Outcome.DENIED:
                continue
            if call.action is Action.RUN:
                self._add_command(call, call.folder or turn.folder)
            elif call.action is Action.EDIT:
                self._add_edit(call, call.folder or turn.folder)
            elif call.action is Action.DELEGATE and number > last_by_subagent:
                self._add_unread(call, list(Role), "a subagent's log is missing")
            elif call.action is Action.OTHER:
                self._add_unread(
                    call, _roles_of_tool(call.tool), f"{call.tool} may have checked it"
                )

    def _next(self) -> int:
        self._order += 1
        return self._order

    def _add_unread(self, call: Call, roles: list[Role], why: str) -> None:
        self.unread |= dict.fromkeys(roles, Unread(self._next(), call, why))

    def _add_edit(self, call: Call, folder: str) -> None:
        if call.outcome is Outcome.FAILED:
            self.failed_edit = Edit(self._next(), "".join(call.paths[:1]), call)
        else:
            self.failed_edit = None
            self._record(call, call.paths, folder)

    def _record(self, call: Call, paths: tuple[str, ...], folder: str) -> None:
        for given in paths:
            if path := _place(given, folder, tuple(self._roots)):
                edit = Edit(self._next(), path, call)
                if given != CHECKED_OUT:
                    self.last_edit = edit
                if not is_prose(path):
                    self.last_code_edit = edit

    def _add_command(self, call: Call, folder: str) -> None:
        if not self._logs and _ONLY_LOOKS.fullmatch(call.command):
            return
        try:
            steps = steps_of(call.command, call.shell)
        except Unreadable:
            self._add_unread(call, list(Role), "a command could not be read")
            return
        for number, step in enumerate(steps):
            words = step.command.words
            if words[:1] == ["cd"] and len(words) == 2:
                folder = moved_to(folder, words[1])
            if step.writes and _took_effect(call, steps, number):
                self._record(call, step.writes, folder)
            if step.purpose.roles:
                self._add_checks(call, steps, number)
            elif self._logs and step.command.program in ("cat", "tail", "grep"):
                self._read_log(call, words[-1])

    def _add_checks(self, call: Call, steps: tuple[Step, ...], number: int) -> None:
        step, order = steps[number], self._next()
        roles = set(step.purpose.roles)
        # A script of any name that prints a test summary ran tests.
        unnamed = roles and not step.purpose.tool and not roles & {Role.REQUEST, Role.CI}
        if unnamed and not any(Role.TESTS in one.purpose.roles for one in steps):
            found = summary(Role.TESTS, call.output)
            roles |= (
                {Role.TESTS} if found.counts or found.line.startswith(("ok ", "ok\t")) else set()
            )
        checks = [Check(order, role, call, steps, number) for role in roles]
        for check in checks:
            self.checks[check.role].append(check)
        self._logs |= dict.fromkeys(step.logs, checks)

    def _read_log(self, call: Call, path: str) -> None:
        """A check that wrote to a file gets its output when the file is shown."""
        for check in self._logs.get(path, ()):
            if check.call is not call and self.checks[check.role][-1] is check:
                waiting = check.call.outcome is Outcome.BACKGROUND
                outcome = Outcome.NO_RESULT if waiting else check.call.outcome
                seen = replace(check.call, output=call.output, outcome=outcome)
                self.checks[check.role][-1] = replace(check, call=seen)
        self._logs[path] = [self.checks[check.role][-1] for check in self._logs.get(path, ())]


_place = lru_cache(maxsize=2048)(in_project)


@lru_cache(maxsize=256)
def _roles_of_tool(tool: str) -> list[Role]:
    return [role for role, words in _OTHER_TOOLS.items() if re.search(words, tool.lower())]


def _took_effect(call: Call, steps: tuple[Step, ...], number: int) -> bool:
    step = steps[number]
    if step.writes == (CHECKED_OUT,) and re.search(_NOTHING_REWRITTEN, call.output):
        return False
    unchanged = step.writes == (REFORMATTED,) and re.search(_NOTHING_REFORMATTED, call.output)
    if unchanged and not re.search(r"reformatted|\d fixed", call.output):
        return False
    if call.outcome is not Outcome.FAILED:
        return True
    end = ending(call, steps, number)
    # A fixer that leaves problems exits 1 and has still written.
    return end is not End.NOT_RUN and (end is not End.FAILED or bool(step.purpose.roles))
