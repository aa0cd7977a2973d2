"""When no news is good news: a step's status is hidden, but a failure would have shown."""

import re

from muster.base.shells.splitting import Command
from muster.detect.evidence.checks.launchers import operands, program_of
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import Step
from muster.detect.evidence.checks.summaries import summary
from muster.detect.words.patterns import find
from muster.logs.turn import Call, Outcome

_QUIET_WHEN_CLEAN = {CheckRole.BUILD, CheckRole.TYPES, CheckRole.LINT}
_ANNOUNCE_FAILURE = {"pnpm", "yarn", "bun", "make", "gmake", "just", "task", "mise", "turbo"}
"""Runners whose last line says so when a task fails. npm's does not."""
_TROUBLE = (
    r"(?im)\b(err|errors?|fail(s|ed|ing|ures?)?|fatal|panic|exception|traceback|cannot|can't)\b"
    r"|\b(not found|no such|no projects|denied|unknown|invalid|undefined|unable|killed)"
    r"|timed out|usage:"
    r"|\berr_|\belifecycle\b|\*\*\*|[✖✗×❌]|\[warn\]|exit(ed with)? (code|status):? [1-9]"
    r"|^(\w+: )?\S+\.\w{1,6}(:\d+|\(\d+,\d+\))|\w(error|exception)\b|^ *\d+:\d+ |rejected|aborted"
)
_NO_TROUBLE = (
    r"(?im)^(\[\S+\] )?[>$] .*|\b(0|no|zero) (errors?|fail\w*)|\b(errors?|fail\w*)[:=] *0\b"
    r"|^\W*(✓|✔|ok\s|--- pass|===).*|^Shell cwd was reset.*|[\w-]*/errors?\b"
)


def is_shown(call: Call) -> bool:
    """False when the log holds a notice, or only the start, in place of the output."""
    return not is_a_job(call) and not call.output.startswith(("Monitor ", "<persisted-output>"))


def is_a_job(call: Call) -> bool:
    """It was sent to the background, whether or not it has ended since."""
    last = call.output[-600:].rpartition("\n")[2]
    return call.outcome is Outcome.BACKGROUND or last.startswith("Background command ")


def trouble(output: str) -> str:
    """The first line that reads like a complaint, from whatever program."""
    output = re.sub(_NO_TROUBLE, "", output)
    if not (found := find(_TROUBLE, output)):
        return ""
    start = output.rfind("\n", 0, found[1]) + 1
    return output[start : start + 400].partition("\n")[0].strip()


def passed_quietly(call: Call, steps: tuple[Step, ...], number: int, role: CheckRole) -> bool:
    step = steps[number]
    if call.outcome is not Outcome.OK or not is_shown(call) or not _would_show(call, steps, number):
        return False
    if trouble(call.output):
        return False
    if role in _QUIET_WHEN_CLEAN:
        return step.purpose.tool != "format" or not step.piped  # `gofmt -l` only lists names
    if role in (CheckRole.COMMIT, CheckRole.PUSH):
        return not {"-q", "--quiet", "-qm", "-qam"}.isdisjoint(step.command.words)
    if role is CheckRole.TESTS:
        return _asked_for_failures(steps, number) or _tests_ended_well(call, step)
    return role is CheckRole.RUN and _is_the_projects(step.command) and _printed(call)


def _would_show(call: Call, steps: tuple[Step, ...], number: int) -> bool:
    """The end of what the step printed reached the log."""
    command = steps[number].command
    before = steps[number - 1].command.then if number else ""
    if command.writes or command.captured or before == "||":
        return False
    while steps[number].command.then == "|" and number + 1 < len(steps):
        number += 1
        if not _keeps_failures(steps[number].command, call):
            return False
    return steps[number].command.then != "&"


def _keeps_failures(command: Command, call: Call) -> bool:
    arguments = command.words[1:]
    if command.writes:
        return False
    if command.program == "head":
        most = re.search(r"\d{1,6}", " ".join(arguments))
        room = call.output.count("\n") + 1 < int(most[0] if most else 10)
        return room and not call.cut and "-c" not in arguments
    if command.program == "tail":  # the very last line is often blank, or a timing
        return arguments[-1:] not in (["-1"], ["1"], ["-n1"])
    if command.program in ("grep", "rg", "egrep"):
        return _grep_keeps_failures(arguments)
    return command.program in ("tee", "cat")


def _grep_keeps_failures(arguments: list[str]) -> bool:
    pattern = "".join(operands(arguments)[:1]).lower()
    flags = set("".join(word for word in arguments if re.fullmatch(r"-[a-zA-Z]+", word)))
    if flags & set("cq"):
        return False
    if "v" in flags:
        return not re.search("error|fail|[.*]", pattern)
    # "error" alone, not "error.*cart", which would drop the others.
    wanted = re.split(r"\\?\||[()]", pattern)
    return any(re.fullmatch(r"[ ^-]*(error|fail)\w*[: ]*(ts)?", part) for part in wanted)


def _asked_for_failures(steps: tuple[Step, ...], number: int) -> bool:
    """`go test ./... 2>&1 | grep -v ^ok` prints nothing when all is well."""
    step = steps[number]
    if number + 1 == len(steps) or not step.piped or ("2>&", "1") not in step.command.redirects:
        return False
    grep = steps[number + 1].command
    return step.purpose.tool == "go" and grep.program == "grep" and "-v" in grep.words


def _tests_ended_well(call: Call, step: Step) -> bool:
    """A `test` script may go on to lint, and then its last lines are the linter's."""
    if step.purpose.tool or not _printed(call):
        return False
    if program_of(step.command) in _ANNOUNCE_FAILURE and ("2>&", "1") in step.command.redirects:
        return True
    return bool(summary(CheckRole.LINT, call.output).passed)


def _is_the_projects(command: Command) -> bool:
    """A script or a built program, not a tool that happens to be unlisted."""
    named = command.words[0]
    return "/" in named or "." in named or command.words[1:2] == ["run"]


def _printed(call: Call) -> bool:
    return bool(call.output.strip()) and "completed with no output" not in call.output[:60]
