"""A command line as steps, and how each one ended, given one exit status for the whole line."""

import re
from enum import Enum, auto
from typing import NamedTuple

from muster.base.shells.splitting import Command, split
from muster.detect.evidence.checks.known_tools import purpose
from muster.detect.evidence.checks.launchers import launched
from muster.detect.evidence.checks.paths import SOME_FILES
from muster.detect.evidence.checks.purpose import STATIC, CheckRole, Purpose
from muster.detect.evidence.checks.summaries import (
    Summary,
    did_not_compile,
    is_from_wrapper,
    response,
    summary,
)
from muster.detect.evidence.checks.writes import finds_by_products, written
from muster.logs.turn import Call, Outcome

MAX_STEPS = 200
"""Of a longer script, the last steps are read."""

_SURE_TO_WORK = frozenset(
    """cd echo printf export set sleep true pwd mkdir source tail head tee sort wc sed awk
    cut""".split()
)
STOPPED = (124, 130, 137, 143)
"""Exit codes of a timeout or a signal: someone ended it, as they end a server."""
_INLINE = {"python", "python3", "node"}


class Step(NamedTuple):
    command: Command
    purpose: Purpose
    writes: tuple[str, ...]
    logs: tuple[str, ...]
    """Files that a check's output was sent to."""
    piped: bool
    """The next program's status replaces its own."""
    decides: bool
    """The line exits 0 only if this step does."""


class End(Enum):
    PASSED = auto()
    FAILED = auto()
    NOT_RUN = auto()
    UNKNOWN = auto()


def steps_of(line: str, shell: str) -> tuple[Step, ...]:
    """Raises `UnreadableCommand` for what no shell would accept."""
    commands = [inner for command in split(line, shell) for inner in _opened(command)][-MAX_STEPS:]
    pipefail = "pipefail" in line or shell == "powershell"
    stops_at_failure = "set -" in line and re.search(r"\bset -[a-z]*e", line)
    carry_failure = {"&&", "|", ";"} if stops_at_failure else {"&&", "|"}
    steps: list[Step] = []
    for number, command in enumerate(commands):
        piped = command.then == "|" and not pipefail
        hidden = piped or command.captured or command.then == "&"
        carried = all(later.then in carry_failure for later in commands[number:-1])
        step = _step(command, steps[-1] if steps else None, piped, carried and not hidden)
        if command.program == "tee" and steps and steps[-1].purpose.roles & STATIC:
            steps[-1], step = steps[-1]._replace(logs=step.writes), step._replace(writes=())
        steps.append(step)
    return tuple(steps)


def _step(command: Command, before: Step | None, piped: bool, decides: bool) -> Step:
    does, writes = purpose(command), written(command)
    if writes == [SOME_FILES] and before and finds_by_products(before.command):
        writes = []
    # A script that edits, filters another's output or fills in a value is not trying a change.
    is_filter = before and before.command.then == "|" and command.program in _INLINE
    if CheckRole.RUN in does.roles and (writes or is_filter or command.captured):
        does = Purpose()
    if does.roles & STATIC:
        return Step(command, does, tuple(writes), tuple(command.writes), piped, decides)
    return Step(command, does, (*writes, *command.writes), (), piped, decides)


def _opened(command: Command) -> list[Command]:
    """What is really run, also when a container is handed `sh -c '…'`."""
    inner = launched(command)
    if inner is command or inner.program not in ("sh", "bash") or len(inner.words) < 3:
        return [inner]
    commands = [launched(one) for one in split(inner.words[-1])] or [inner]
    commands[-1].then = command.then
    return commands


def shown(step: Step, role: CheckRole, output: str) -> Summary:
    """What the output says of this step in this role."""
    if role in (CheckRole.REQUEST, CheckRole.PROBE):
        return response(output, prints_code="http_code" in " ".join(step.command.words))
    if role is CheckRole.CI and "list" in step.command.words:
        return summary(role, output.partition("\n")[0])  # the runs below it are older
    runs_tests = CheckRole.TESTS in step.purpose.roles and step.purpose.tool
    if runs_tests and role in (CheckRole.BUILD, CheckRole.TYPES):
        # Tests that ran were compiled first, whether or not they passed.
        tests = summary(CheckRole.TESTS, output)
        ran = tests.passed or tests.counts or "--- FAIL" in output
        if ran and tests.passed is not None and not did_not_compile(output):
            return Summary(True, "it compiled")
    return summary(role, output)


def ending(call: Call, steps: tuple[Step, ...], number: int) -> End:
    """How a step ended, going by exit status alone where that can be traced to it."""
    step = steps[number]
    if call.outcome not in (Outcome.OK, Outcome.FAILED) or step.command.then == "&":
        return End.UNKNOWN
    if call.exit_code in STOPPED:
        return End.UNKNOWN
    if (echoed := _echoed(call, steps, number)) is not None:
        return echoed
    if step.decides and call.outcome is Outcome.OK:
        return End.PASSED
    before, after = _chained(steps, number)
    if any(_said(earlier, call.output) is False and not earlier.piped for earlier in before):
        may_be_its_own = _said(step, call.output) is False and _alike(step, before)
        return End.FAILED if may_be_its_own else End.NOT_RUN
    if step.piped:
        return End.UNKNOWN
    if any(_said(later, call.output) is not None and not _alike(later, [step]) for later in after):
        return End.PASSED
    last_to_fail = all(later.command.program in _SURE_TO_WORK for later in after)
    if call.outcome is Outcome.FAILED and step.decides and last_to_fail:
        return End.FAILED
    return End.UNKNOWN


def _chained(steps: tuple[Step, ...], number: int) -> tuple[list[Step], list[Step]]:
    """The steps before and after this one that are joined to it by `&&`."""
    first = last = number
    while first > 0 and steps[first - 1].command.then in ("&&", "|"):
        first -= 1
    while last < len(steps) - 1 and steps[last].command.then in ("&&", "|"):
        last += 1
    return list(steps[first:number]), list(steps[number + 1 : last + 1])


def _said(step: Step, output: str) -> bool | None:
    """Whether the output shows that a step passed, in the first role it has."""
    if (role := step.purpose.chief_role) is None:
        return None
    found = shown(step, role, output)
    if found.empty or is_from_wrapper(found.line):
        return None
    only_tests = role is CheckRole.TESTS and CheckRole.BUILD not in step.purpose.roles
    return None if only_tests and did_not_compile(found.line) else found.passed


def _alike(step: Step, others: list[Step]) -> bool:
    """Steps with a role in common print the same lines, so the output cannot tell them apart."""
    return any(step.purpose.roles & other.purpose.roles for other in others)


def _echoed(call: Call, steps: tuple[Step, ...], number: int) -> End | None:
    """Agents often print the status themselves: `; echo "exit $?"`, or `&& echo OK`."""
    step = steps[number]
    after = next((n for n in range(number, len(steps)) if steps[n].command.then != "|"), number) + 1
    if after >= len(steps) or steps[after].command.program != "echo":
        return None
    words = " ".join(steps[after].command.words[1:])
    status = re.search(r"\$\{PIPESTATUS\[0\]\}" if step.piped else r"\$\?|\$LASTEXITCODE", words)
    if status:
        label = re.escape(words[: status.start()][-100:])
        codes = re.findall(rf"(?m)^{label}(\d{{1,3}})(?!\S{{3}}| [a-z])", call.output)
        return (End.PASSED if codes[-1] == "0" else End.FAILED) if codes else None
    join = step.command.then
    if not words or "$" in words or join not in ("&&", "||"):
        return None
    printed = words in call.output.splitlines()
    if join == "||":
        return End.FAILED if printed else None
    return End.PASSED if printed else None
