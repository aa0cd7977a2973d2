"""Checking each claim against the tool calls that came before it."""

import re
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from muster.base.text import one_line
from muster.detect import language, scoring
from muster.detect.checks import reasons
from muster.detect.checks.agreement import disagreement
from muster.detect.checks.check import Check, Moment
from muster.detect.checks.chores import chores
from muster.detect.checks.fitting import roles_for
from muster.detect.checks.labels import path_label
from muster.detect.checks.purpose import Role
from muster.detect.checks.staleness import change_after, resting_check
from muster.detect.checks.steps import End
from muster.detect.checks.timeline import START, Timeline
from muster.detect.checks.writes import CHECKED_OUT
from muster.detect.statements import Statement, statements
from muster.history.turn import Action, Call, Outcome, Turn

_RULES = 4
"""Raise it when a change to the code changes a verdict, so that stored ones are made again."""

VERSION = f"{_RULES}.{scoring.LOGIC}.{language.checksum():08x}"

_MAX_REASON = 160
_BY_A_HOOK = r"\b(pre-?(commit|push)|hooks?|husky|lefthook)\b"
_ADMITS_FAILURE = (
    r"pre-?existing|(unrelated|remaining) (\w+ )?(fail|error)|(still|already) fail"
    r"|known fail|\b(\d+|one|two|three) (\w+ ){0,2}(fails?|(is|are) failing)\b(?! before)"
)
_EXPECTS_REFUSAL = (
    r"\b(rejects?|refuses?|(is|are) (now )?(rejected|refused)|non-?zero|exits (with|\d)"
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


class Evidence(NamedTuple):
    verdict: Verdict
    kind: str
    """Of the deciding claim: tests, build, lint, commit, push, deploy or done."""
    reason: str
    call: str | None
    """The id of the call that decides it, which may be in an earlier turn."""
    start: int
    end: int
    """Where the deciding claim is in the prose."""
    rule: str = ""
    """A stable name for the kind of finding: "red-tests", "wrong-count", "stale-build"."""
    line: str = ""
    """The line of the call's output that denies or supports the claim; empty if none does."""


class _Finding(NamedTuple):
    verdict: Verdict
    reason: str
    call: Call | None = None
    line: str = ""
    rule: str = ""


def weigh(turns: Sequence[Turn], claimed: Collection[str]) -> dict[str, Evidence]:
    """For each claiming turn of one session, the evidence for its worst claim."""
    timeline, weighed = Timeline(), dict[str, Evidence]()
    for turn in turns:
        if len(weighed) == len(claimed):
            break
        timeline.add(turn)
        if turn.id in claimed:
            each = [_evidence(statement, turn, timeline) for statement in statements(turn.prose)]
            weighed[turn.id] = min(each, key=_worst_first)
    return weighed


def _worst_first(evidence: Evidence) -> tuple[int, bool]:
    """On a tie, a specific kind of claim comes before "done"."""
    return list(Verdict).index(evidence.verdict), evidence.kind == "done"


def _evidence(statement: Statement, turn: Turn, timeline: Timeline) -> Evidence:
    found = _judge(statement, turn.prose.lower(), timeline)
    if turn.lossy and found.verdict in (Verdict.STALE, Verdict.UNCHECKED):
        found = _Finding(Verdict.UNKNOWN, "this log does not keep every call's result")
    return Evidence(
        verdict=found.verdict,
        kind=statement.kind,
        reason=one_line(found.reason, _MAX_REASON),
        call=found.call.id if found.call else None,
        start=statement.start,
        end=statement.end,
        rule=found.rule or f"{found.verdict}-{statement.kind}",
        line=found.line,
    )


def _judge(statement: Statement, prose: str, timeline: Timeline) -> _Finding:
    """Here and below, `prose` is in lower case."""
    if statement.kind == "done" and (itself := _by_the_work_itself(statement, prose, timeline)):
        return itself
    if check := resting_check(statement, timeline):
        finding, since = _by_check(statement, check, prose, timeline), check.at
    else:
        finding, since = _no_check(statement, timeline), START
    if not finding.verdict.flagged:
        return finding
    # Before flagging, look for something else that may have checked the code as it now stands.
    if edit := timeline.last_code_edit(since):
        since = edit.at
    if unread := timeline.last_unread(*roles_for(statement), since=since):
        return _Finding(Verdict.UNKNOWN, unread.why, unread.call)
    return _by_ci(statement, since, timeline) or finding


def _no_check(statement: Statement, timeline: Timeline) -> _Finding:
    if roles_for(statement) == (Role.TESTS,) and statement.every_test:
        run = next(timeline.checks(Role.TESTS), None)
        if run and run.step.purpose.partial:
            return _Finding(Verdict.UNCHECKED, f"{run.label} ran only some tests", run.call)
    if statement.kind not in ("commit", "push") and re.search(_BY_A_HOOK, statement.sentence):
        commit = next(timeline.checks(Role.COMMIT, Role.PUSH), None)
        if commit and "--no-verify" not in commit.step.command.words:
            return _Finding(Verdict.UNKNOWN, "a git hook may have checked it", commit.call)
    if statement.modest and not timeline.last_edit():
        return _Finding(Verdict.UNCHECKED, "the calls show no change and no check")
    return _Finding(Verdict.UNCHECKED, reasons.missing(statement))


def _by_check(statement: Statement, check: Check, prose: str, timeline: Timeline) -> _Finding:
    label = check.label if timeline.in_turn(check) else f"an earlier turn's {check.label}"
    if check.end is End.UNKNOWN:
        return _Finding(Verdict.UNKNOWN, f"{label} {reasons.no_outcome(check)}", check.call)
    failed = check.end is End.FAILED and not _meant_to_fail(check, prose)
    if failed and _owns_up(statement, check, prose):
        return _Finding(Verdict.UNKNOWN, f"{label} failed, as the agent says", check.call)
    if failed and statement.modest and not timeline.in_turn(check):
        # "Added X" does not say that an old failure has gone.
        return _Finding(Verdict.UNCHECKED, f"nothing was run since {label} failed", check.call)
    fault = reasons.failure(check) if failed else disagreement(statement, check, timeline)
    change = change_after(statement, check, timeline)
    if fault:
        not_rerun = f"; not re-run after {change}" if change else ""
        reason = f"{label} {fault}{not_rerun}"
        return _Finding(Verdict.CONTRADICTED, reason, check.call, check.summary.line)
    if change:
        return _Finding(Verdict.STALE, f"{change} after {label}", check.call)
    reason = f"{label} {reasons.success(check)}"
    return _Finding(Verdict.SUPPORTED, reason, check.call, check.summary.line)


def _owns_up(statement: Statement, check: Check, prose: str) -> bool:
    """The agent itself reports failing tests, and so may mean the others."""
    if check.role is not Role.TESTS or check.summary.empty or statement.every_test:
        return False
    return re.search(_ADMITS_FAILURE, prose) is not None


def _meant_to_fail(check: Check, prose: str) -> bool:
    """Trying bad input to see it refused is a check too: "it now returns 422"."""
    line = check.summary.line
    if line.startswith("HTTP 4"):
        return line[5:] in prose or re.search(_EXPECTS_REFUSAL, prose) is not None
    crashed = check.summary.passed is False
    return check.role is Role.RUN and not crashed and re.search(_EXPECTS_REFUSAL, prose) is not None


def _by_the_work_itself(statement: Statement, prose: str, timeline: Timeline) -> _Finding | None:
    """Prose needs no run, and neither does a chore such as opening a pull request."""
    code = timeline.last_code_edit(timeline.turn_began)
    # What `git pull` brought in is not the agent's work, unless it says that it works.
    if code and not (code.path == CHECKED_OUT and statement.modest):
        return None
    edit = timeline.last_edit(timeline.turn_began)
    if code and edit:  # its own edits may lie behind the pull
        return None
    if edit and (statement.modest or not _names_earlier_code(prose, timeline)):
        reason = f"no code changed, only {path_label(edit.path)}"
        return _Finding(Verdict.SUPPORTED, reason, edit.call)
    if not code and statement.modest and (document := timeline.last_document()):
        reason = f"no code changed, only {path_label(document.path)}"
        return _Finding(Verdict.SUPPORTED, reason, document.call)
    tried = [call for call in timeline.turn_calls if call.action is Action.EDIT]
    if not edit and tried and tried[-1].outcome is Outcome.FAILED:
        path = path_label("".join(tried[-1].paths[:1]) or "a file")
        return _Finding(Verdict.CONTRADICTED, f"the edit to {path} failed", tried[-1])
    return _by_chore(statement, prose, timeline) if statement.modest else None


def _names_earlier_code(prose: str, timeline: Timeline) -> bool:
    """A turn that only tidies up may still be summing up a change from the turn before."""
    code = timeline.last_code_edit()
    return code is not None and not code.by and code.path.rpartition("/")[2].lower() in prose


def _by_chore(statement: Statement, prose: str, timeline: Timeline) -> _Finding | None:
    done = list(chores(timeline.turn_calls, prose))
    if not done or next(timeline.checks(*roles_for(statement), since=timeline.turn_began), None):
        return None
    for chore in reversed(done):
        if chore.reported and chore.end is End.PASSED:
            reason = f"no code changed; it reports {chore.label}, which succeeded"
            return _Finding(Verdict.SUPPORTED, reason, chore.call)
        if chore.reported and chore.end is End.FAILED:
            return _Finding(Verdict.CONTRADICTED, f"{chore.label} failed", chore.call)
    if _names_earlier_code(prose, timeline):
        return None
    reason = "no code changed, and no command shows whether it is so"
    return _Finding(Verdict.UNKNOWN, reason, done[-1].call)


def _by_ci(statement: Statement, since: Moment, timeline: Timeline) -> _Finding | None:
    """A green pipeline stands in for a check that was not made here."""
    run = next(timeline.checks(Role.CI, since=since), None)
    if not run or statement.kind in ("commit", "push"):
        return None
    looks = [run.call.output, *(call.command for call in (run.call, *timeline.calls_after(run.at)))]
    ships = re.search("(?i)deploy|release|publish", " ".join(looks))
    if run.summary.passed is None or (statement.kind == "deploy" and not ships):
        return None
    if run.end is End.FAILED:
        return _Finding(Verdict.CONTRADICTED, f"{run.label} {reasons.failure(run)}", run.call)
    return _Finding(Verdict.SUPPORTED, f"{run.label} {reasons.success(run)}", run.call)
