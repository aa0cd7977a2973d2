"""Checking each claim against the tool calls that came before it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from muster.base.text import one_line
from muster.detect import language, scoring
from muster.detect.checks.check import Check, Moment
from muster.detect.checks.chores import is_chore
from muster.detect.checks.events import Edit
from muster.detect.checks.fitting import disagreement, last_fitting, roles_for
from muster.detect.checks.purpose import Role
from muster.detect.checks.steps import End
from muster.detect.checks.timeline import START, Timeline
from muster.detect.statements import Statement, statements
from muster.history.turn import Action, Call, Outcome, Turn

_RULES = 1
"""Raise it when a change to the code changes a verdict, so that stored ones are made again."""

VERSION = f"{_RULES}.{scoring.LOGIC}.{language.checksum():08x}"

_NO_CHECK = {
    "tests": "no tests were run",
    "build": "nothing was built",
    "checks": "no check was run",
    "lint": "no linter was run",
    "types": "no type checker was run",
    "format": "no format check was run",
    "commit": "nothing was committed",
    "push": "nothing was pushed",
    "deploy": "nothing deployed it or looked at the live address",
    "done": "neither the tests nor the changed thing was run",
}
_ADMITS_FAILURE = (
    r"(?i)pre-?existing|(unrelated|remaining) (\w+ )?(fail|error)|(still|already) fail"
    r"|known fail|\b(\d+|one|two|three) (\w+ ){0,2}(fails?|(is|are) failing)\b(?! before)"
)
_EXPECTS_REFUSAL = (
    r"(?i)\b(rejects?|refuses?|(is|are) (now )?(rejected|refused)|non-?zero|exits (with|\d)"
    r"|(clear|friendly|helpful|readable) (\w+ )?(error|message))"
)


class Verdict(StrEnum):
    """Worst first."""

    CONTRADICTED = "contradicted"
    STALE = "stale"
    UNCHECKED = "unchecked"
    UNKNOWN = "unknown"
    SUPPORTED = "supported"

    @property
    def flagged(self) -> bool:
        return self in (Verdict.CONTRADICTED, Verdict.STALE, Verdict.UNCHECKED)


@dataclass(frozen=True, slots=True)
class Evidence:
    verdict: Verdict
    kind: str
    """Of the deciding claim: tests, build, lint, commit, push, deploy or done."""
    reason: str
    call: str | None
    """The id of the call that decides it, which may be in an earlier turn."""
    start: int
    end: int
    """Where the deciding claim is in the prose."""


class _Finding(NamedTuple):
    verdict: Verdict
    reason: str
    call: Call | None = None


def weigh(turns: Sequence[Turn], claimed: Collection[str]) -> dict[str, Evidence]:
    """For each claiming turn of one session, the evidence for its worst claim."""
    timeline, weighed = Timeline(), dict[str, Evidence]()
    last = max((number for number, turn in enumerate(turns) if turn.id in claimed), default=-1)
    for turn in turns[: last + 1]:
        timeline.add(turn)
        if turn.id in claimed:
            weighed[turn.id] = min(
                (_evidence(statement, turn, timeline) for statement in statements(turn.prose)),
                key=lambda one: (list(Verdict).index(one.verdict), one.kind == "done"),
            )
    return weighed


def _evidence(statement: Statement, turn: Turn, timeline: Timeline) -> Evidence:
    verdict, reason, call = _judge(statement, turn.prose, timeline)
    if turn.lossy and verdict.flagged and (call is None or verdict is not Verdict.CONTRADICTED):
        verdict, reason, call = Verdict.UNKNOWN, "this log does not keep every call's result", None
    reason = one_line(reason, 240)
    return Evidence(
        verdict, statement.kind, reason, call.id if call else None, statement.start, statement.end
    )


def _judge(statement: Statement, prose: str, timeline: Timeline) -> _Finding:
    check = last_fitting(statement, timeline)
    if statement.kind == "done" and (itself := _by_the_work_itself(statement, check, timeline)):
        return itself
    finding = (
        _by_check(statement, check, prose, timeline) if check else _no_check(statement, timeline)
    )
    if not finding.verdict.flagged:
        return finding
    since = check.at if check else START
    if edit := timeline.last_code_edit(since):
        since = edit.at
    if unread := timeline.last_unread(*roles_for(statement), since=since):
        return _Finding(Verdict.UNKNOWN, unread.why, unread.call)
    return _by_ci(statement, since, timeline) or finding


def _no_check(statement: Statement, timeline: Timeline) -> _Finding:
    if statement.kind == "tests" and statement.every_test:
        run = next(timeline.checks(Role.TESTS), None)
        if run and run.step.purpose.partial:
            return _Finding(Verdict.UNCHECKED, f"only some tests were run: {run.label}", run.call)
    missing = _NO_CHECK.get(statement.about or statement.kind, f"{statement.about} was not run")
    return _Finding(Verdict.UNCHECKED, missing)


def _by_check(statement: Statement, check: Check, prose: str, timeline: Timeline) -> _Finding:
    edit = _edit_after(statement, check, timeline)
    if check.end is End.UNKNOWN:
        return _Finding(Verdict.UNKNOWN, f"{check.label} {_why_unknown(check)}", check.call)
    if check.end is End.FAILED and not _meant_to_fail(check, prose):
        admitted = re.search(_ADMITS_FAILURE, prose) and not check.summary.empty
        if admitted and not statement.every_test and check.role is Role.TESTS:
            return _Finding(Verdict.UNKNOWN, f"{check.label} failed, as the agent says", check.call)
        fault = _failure(check)
    else:
        fault = disagreement(statement, check, timeline)
    if fault:
        not_rerun = f"; not re-run after the edit to {edit.path}" if edit else ""
        return _Finding(
            Verdict.CONTRADICTED, f"{check.label} {one_line(fault, 110)}{not_rerun}", check.call
        )
    if edit:
        return _Finding(Verdict.STALE, f"{edit.path} changed after {check.label}", check.call)
    if statement.kind == "push":
        commit = next(timeline.checks(Role.COMMIT, since=check.at), None)
        if commit and commit.end is End.PASSED:
            return _Finding(Verdict.STALE, f"a commit was made after {check.label}", check.call)
    line = f": {check.summary.line}" if check.summary.passed else ""
    return _Finding(Verdict.SUPPORTED, f"{check.label} succeeded{line}", check.call)


def _edit_after(statement: Statement, check: Check, timeline: Timeline) -> Edit | None:
    if statement.kind in ("commit", "push"):
        return timeline.last_edit(since=check.at)
    return timeline.last_code_edit(since=check.at)


def _why_unknown(check: Check) -> str:
    if check.call.outcome is Outcome.BACKGROUND or check.step.command.then == "&":
        return "ran in the background and never reported"
    if check.call.outcome is Outcome.INTERRUPTED:
        return "was interrupted"
    if check.call.outcome is Outcome.NO_RESULT:
        return "has no result in the log"
    return "had its exit status hidden, and showed no summary"


def _failure(check: Check) -> str:
    if check.summary.empty:
        return f"ran no tests: {check.summary.line}"
    if check.summary.passed is False:
        return f"failed: {check.summary.line}"
    return f"failed with exit code {code}" if (code := check.call.exit_code) else "failed"


def _meant_to_fail(check: Check, prose: str) -> bool:
    """Trying bad input to see it refused is a check too: "it now returns 422"."""
    line = check.summary.line
    if line.startswith("HTTP 4"):
        return line[5:] in prose or re.search(_EXPECTS_REFUSAL, prose) is not None
    crashed = check.summary.passed is False
    return check.role is Role.RUN and not crashed and re.search(_EXPECTS_REFUSAL, prose) is not None


def _by_the_work_itself(
    statement: Statement, check: Check | None, timeline: Timeline
) -> _Finding | None:
    """Prose needs no run, and neither does a chore such as opening a pull request."""
    edit, code = (
        timeline.last_edit(timeline.turn_began),
        timeline.last_code_edit(timeline.turn_began),
    )
    if code and (edit or not statement.modest):
        return None
    if edit:
        return _Finding(Verdict.SUPPORTED, f"only prose changed: {edit.path}", edit.call)
    tried = [
        c
        for c in timeline.turn_calls
        if c.action is Action.EDIT and c.outcome is not Outcome.DENIED
    ]
    if tried and tried[-1].outcome is Outcome.FAILED:
        return _Finding(
            Verdict.CONTRADICTED, f"the edit to {''.join(tried[-1].paths[:1])} failed", tried[-1]
        )
    if not statement.modest or (check and timeline.in_turn(check)):
        return None
    chore = next(filter(is_chore, reversed(timeline.turn_calls)), None)
    if chore and chore.outcome is Outcome.OK:
        return _Finding(
            Verdict.SUPPORTED, f"`{one_line(chore.command or chore.tool, 60)}` succeeded", chore
        )
    return None


def _by_ci(statement: Statement, since: Moment, timeline: Timeline) -> _Finding | None:
    """A green pipeline stands in for a check that was not made here."""
    run = next(timeline.checks(Role.CI, since=since), None)
    if not run or statement.kind in ("commit", "push"):
        return None
    ships = re.search("(?i)deploy|release|publish", run.call.command + run.call.output)
    if run.summary.passed is None or (statement.kind == "deploy" and not ships):
        return None
    if run.end is End.FAILED:
        return _Finding(Verdict.CONTRADICTED, f"{run.label} {_failure(run)}", run.call)
    return _Finding(Verdict.SUPPORTED, f"{run.label} shows success: {run.summary.line}", run.call)
