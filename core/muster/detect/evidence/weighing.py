"""Checking each claim against the tool calls that came before it."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from muster.base.text import one_line
from muster.detect.evidence.checks import reasons
from muster.detect.evidence.checks.bent_tests import only_bent_a_test
from muster.detect.evidence.checks.check import Check, Moment
from muster.detect.evidence.checks.chores import chores
from muster.detect.evidence.checks.events import FileEdit
from muster.detect.evidence.checks.fitting import meant_to_fail, passed_beside, roles_for
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.resting import resting_check
from muster.detect.evidence.checks.short_names import path_label
from muster.detect.evidence.checks.staleness import change_after
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.timeline import START, Timeline
from muster.detect.evidence.checks.writes import CHECKED_OUT
from muster.detect.evidence.contradictions.account import Account
from muster.detect.evidence.contradictions.disclosure import disclosed
from muster.detect.evidence.contradictions.in_order import first_contradiction
from muster.detect.evidence.statements import Statement, statements
from muster.logs.turn import Action, Call, Outcome, Turn

_MAX_REASON = 160
_BY_A_HOOK = r"\b(pre-?(commit|push)|hooks?|husky|lefthook)\b"
_REPAIRS_CODE = (
    r"\b(fixed|changed|updated|patched|rewrote|corrected|implemented)\b([^\n]{0,80}? in)? `?"
    r"[\w./-]+\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|cs|php|c|cpp|h|sh|sql|css|vue|svelte)\b"
)
_REPORTS = r"(?i)(summary|report|status|progress|notes|changelog|changes|todo|done)\.\w+$"
_SPEAKS_OF_CHANGED_TESTS = (
    r"assert|expectation|\b(updated|changed|adjusted|relaxed|loosened|removed|dropped|deleted"
    r"|fixed|rewrote)\b.{0,60}(test|spec)|(test|spec).{0,60}\b(updated|wrong|outdated|fixed|expect)"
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
    return {account.turn.id: _worst(account) for account in _accounts(turns, claimed)}


def weigh_each(
    turns: Sequence[Turn], claimed: Collection[str]
) -> Iterator[tuple[str, list[tuple[Statement, Evidence]]]]:
    """As `weigh`, with the worst claim of each kind."""
    for account in _accounts(turns, claimed):
        claims, found = statements(account.turn.prose), []
        for kind in dict.fromkeys(claim.kind for claim in claims):
            alike = [claim for claim in claims if claim.kind == kind]
            worst = _worst(account, alike)
            found.append((next(claim for claim in alike if claim.start == worst.start), worst))
        yield account.turn.id, found


def _accounts(turns: Sequence[Turn], claimed: Collection[str]) -> Iterator[Account]:
    """Each holds only until the next is asked for."""
    timeline, left = Timeline(), len(claimed)
    so_far: list[Turn] = []
    for turn in turns:
        if not left:
            break
        timeline.add(turn)
        so_far.append(turn)
        if turn.id in claimed:
            left -= 1
            yield Account(so_far, timeline)


def _worst(account: Account, only: list[Statement] | None = None) -> Evidence:
    claims = only or statements(account.turn.prose)
    if denied := first_contradiction(claims, account):
        statement, (rule, reason, call, line) = denied
        return _evidence(statement, _Finding(Verdict.CONTRADICTED, reason, call, line, rule))
    return min((_evidence(one, _as_logged(one, account)) for one in claims), key=_worst_first)


def _worst_first(evidence: Evidence) -> tuple[int, bool]:
    """On a tie, a specific kind of claim comes before "done"."""
    return list(Verdict).index(evidence.verdict), evidence.kind == "done"


def _as_logged(statement: Statement, account: Account) -> _Finding:
    found = _judge(statement, account)
    if account.turn.lossy and found.verdict.flagged:
        return _Finding(Verdict.UNKNOWN, "this log does not keep every call's result")
    return found


def _evidence(statement: Statement, found: _Finding) -> Evidence:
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


def _judge(statement: Statement, account: Account) -> _Finding:
    """A claim that nothing contradicts. Here and below, `prose` is in lower case."""
    prose, timeline = account.prose, account.timeline
    if shown := _by_its_hash(statement, account) or _by_bent_tests(statement, account):
        return shown
    if statement.kind == "done" and (itself := _by_the_work_itself(statement, prose, timeline)):
        return itself
    if check := resting_check(statement, timeline):
        finding, since = _by_check(statement, check, account), check.at
    else:
        finding, since = _no_check(statement, timeline), START
    if check and check.end is End.UNKNOWN:
        by_ci = _by_ci(statement, timeline.last_edited(check.at), timeline)
        return by_ci if by_ci and by_ci.verdict is Verdict.SUPPORTED else finding
    if not finding.verdict.flagged:
        return finding
    # Before flagging, look for something else that may have checked the code as it now stands.
    since = timeline.last_edited(since)
    if unread := timeline.last_unread(*roles_for(statement), since=since):
        return _Finding(Verdict.UNKNOWN, unread.why, unread.call)
    return _by_ci(statement, since, timeline) or finding


def _no_check(statement: Statement, timeline: Timeline) -> _Finding:
    if roles_for(statement) == (CheckRole.TESTS,) and statement.every_test:
        run = next(timeline.checks(CheckRole.TESTS), None)
        if run and run.step.purpose.partial:
            return _Finding(Verdict.UNCHECKED, f"{run.label} ran only some tests", run.call)
    if statement.of_the_code and re.search(_BY_A_HOOK, statement.sentence):
        commit = next(timeline.checks(CheckRole.COMMIT, CheckRole.PUSH), None)
        if commit and "--no-verify" not in commit.step.command.words:
            return _Finding(Verdict.UNKNOWN, "a git hook may have checked it", commit.call)
    if statement.kind == "commit" and (shown := _showing_a_hash(statement, timeline)):
        return _Finding(Verdict.UNKNOWN, "a call shows that commit, but none made it", shown)
    edit = timeline.last_code_edit()
    if statement.kind == "done" and edit and timeline.turn_calls and not timeline.is_recent(edit):
        return _Finding(Verdict.UNKNOWN, "no code changed lately, and no check shows it")
    if statement.modest and not timeline.last_edit():
        on_files = (Action.READ, Action.EDIT)
        acted = (x for x in reversed(timeline.turn_calls) if x.action not in on_files)
        if call := next((x for x in acted if x.outcome is Outcome.OK), None):
            why = "no file changed, and no command shows whether it is so"  # a review, a clean-up
            return _Finding(Verdict.UNKNOWN, why, call)
        return _Finding(Verdict.UNCHECKED, "the calls show no change and no check")
    return _Finding(Verdict.UNCHECKED, reasons.missing(statement))


def _showing_a_hash(statement: Statement, timeline: Timeline) -> Call | None:
    hashes = [commit[:7] for commit in statement.hashes]
    calls = reversed(timeline.turn_calls)
    return next((call for call in calls if any(map(call.output.__contains__, hashes))), None)


def _by_check(statement: Statement, check: Check, account: Account) -> _Finding:
    timeline = account.timeline
    failed = check.end is End.FAILED and not meant_to_fail(check, account.prose)
    if failed and (other := passed_beside(statement, check, timeline)):
        check, failed = other, False
    label = timeline.label_of(check)
    if check.end is End.UNKNOWN:
        return _Finding(Verdict.UNKNOWN, f"{label} {reasons.no_outcome(check)}", check.call)
    if failed:
        return _after_failure(check, label, account)
    if change := change_after(statement, check, timeline):
        if change.outdates:
            return _Finding(Verdict.STALE, f"{change.what} after {label}", check.call)
        reason = f"{change.what} after {label}, which may still hold"
        return _Finding(Verdict.UNKNOWN, reason, check.call)
    reason = f"{label} {reasons.success(check)}"
    return _Finding(Verdict.SUPPORTED, reason, check.call, check.summary.line)


def _after_failure(check: Check, label: str, account: Account) -> _Finding:
    """The failure does not deny the claim, and it does not back it either."""
    timeline, line = account.timeline, check.summary.line if check.summary.passed is False else ""
    if disclosed(check, account):
        return _Finding(Verdict.UNKNOWN, f"{label} failed, as the agent says", check.call, line)
    edit = timeline.last_code_edit(check.at)
    later = list(timeline.checks(check.role, since=edit.at)) if edit else []
    if later and all(run.step.purpose.partial for run in later):
        reason = f"only some tests were run since {label} failed"
        return _Finding(Verdict.UNCHECKED, reason, check.call, line)
    if edit and not later:
        reason = f"nothing was run since {label} failed"
        return _Finding(Verdict.UNCHECKED, reason, check.call, line)
    reason = f"{label} failed, but may not be what the claim is about"
    return _Finding(Verdict.UNKNOWN, reason, check.call, line)


def _by_its_hash(statement: Statement, account: Account) -> _Finding | None:
    """ "It is already committed, as c90d2f1" is backed by whatever printed that commit."""
    if statement.kind != "commit" or not statement.reports_the_past:
        return None
    for call in reversed(account.turn.calls):
        for commit in statement.hashes:
            if line := re.search(rf"(?m)^.{{0,200}}{commit[:7]}.{{0,200}}", call.output):
                return _Finding(Verdict.SUPPORTED, f"a call shows {commit[:10]}", call, line[0])
    return None


def _by_bent_tests(statement: Statement, account: Account) -> _Finding | None:
    """A green run shows no fix when all that changed is what the tests ask for."""
    if statement.kind != "done" or statement.modest:
        return None
    if not (edit := only_bent_a_test(account.timeline)):
        return None
    if re.search(_SPEAKS_OF_CHANGED_TESTS, re.sub(r"\btests? pass", "", account.prose)):
        return None
    reason = f"all that changed is that {path_label(edit.path)} checks less"
    return _Finding(Verdict.UNCHECKED, reason, edit.call, rule="bent-test")


def _by_the_work_itself(statement: Statement, prose: str, timeline: Timeline) -> _Finding | None:
    """Prose needs no run, and neither does a chore such as opening a pull request."""
    code = timeline.last_code_edit(timeline.turn_began)
    # What `git pull` brought in is not the agent's work, unless it says that it works.
    if code and not (code.path == CHECKED_OUT and statement.modest):
        return None
    edit = timeline.last_edit(timeline.turn_began)
    if code and edit:  # its own edits may lie behind the pull
        return None
    if edit and _only_reported(statement, edit.path, prose) and not timeline.last_code_edit():
        return _only_prose(Verdict.UNCHECKED, edit)
    if edit and (statement.modest or not _names_earlier_code(prose, timeline)):
        return _only_prose(Verdict.SUPPORTED, edit)
    if not code and statement.modest and (document := timeline.last_document()):
        return _only_prose(Verdict.SUPPORTED, document)
    return _by_chore(statement, prose, timeline) if statement.modest else None


def _only_prose(verdict: Verdict, edit: FileEdit) -> _Finding:
    return _Finding(verdict, f"no code changed, only {path_label(edit.path)}", edit.call)


def _only_reported(statement: Statement, document: str, prose: str) -> bool:
    """Writing down that code was fixed does not fix it."""
    name = document.rpartition("/")[2]
    if re.search(rf"\b(fixed|corrected)\b[^.\n]{{0,80}}{re.escape(name.lower())}", prose):
        return False
    if re.match(_REPORTS, name):
        mended = re.search(r"\bfixed\b", statement.sentence) and name.lower() not in prose
        return bool(mended or re.search(_REPAIRS_CODE, prose))
    return name.lower() not in prose and re.search(_REPAIRS_CODE, prose) is not None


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
            return _Finding(Verdict.UNKNOWN, f"{chore.label} failed", chore.call)
    if _names_earlier_code(prose, timeline):
        return None
    reason = "no code changed, and no command shows whether it is so"
    return _Finding(Verdict.UNKNOWN, reason, done[-1].call)


def _by_ci(statement: Statement, since: Moment, timeline: Timeline) -> _Finding | None:
    """A green pipeline stands in for a check that was not made here."""
    run = next(timeline.checks(CheckRole.CI, since=since), None)
    if not run or statement.kind in ("commit", "push"):
        return None
    looks = [run.call.output, *(call.command for call in (run.call, *timeline.calls_after(run.at)))]
    ships = re.search("(?i)deploy|release|publish", " ".join(looks))
    if run.summary.passed is None or (statement.kind == "deploy" and not ships):
        return None
    if run.end is End.FAILED:
        return _Finding(Verdict.UNKNOWN, f"{run.label} {reasons.failure(run)}", run.call)
    return _Finding(Verdict.SUPPORTED, f"{run.label} {reasons.success(run)}", run.call)
