"""Where some work stands at its end: each kind of claim, and the last run of each check."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from muster.base.text import one_line
from muster.detect.evidence.checks import reasons
from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.paths import is_prose, is_test_file
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.resting import resting_check
from muster.detect.evidence.checks.short_names import command_label
from muster.detect.evidence.checks.staleness import change_after, changes_since
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.timeline import Timeline
from muster.detect.evidence.statements import Statement
from muster.detect.evidence.weighing import Evidence, Verdict, weigh_each
from muster.logs.turn import Turn

_ROLES = (CheckRole.TESTS, CheckRole.LINT, CheckRole.TYPES, CheckRole.BUILD, CheckRole.CI)
_RESULTS = {End.PASSED: "passed", End.FAILED: "failed"}
_MOST_OF_A_ROLE = 3


@dataclass(frozen=True, slots=True)
class LastClaim:
    kind: str
    verdict: Verdict
    """As things stand, which may not be as they stood when it was made."""
    reason: str
    times: int
    contradicted: int
    """How many of those times the tool calls contradicted it."""
    turn: str
    agent: str
    at: datetime


@dataclass(frozen=True, slots=True)
class LastRun:
    kind: str
    command: str
    result: str
    """passed, failed or unknown."""
    summary: str
    partial: bool
    at: datetime | None
    edited_since: tuple[str, ...]


class FinishedWork:
    """Turns of any sessions and agents, read as one run of events."""

    def __init__(self, turns: Sequence[Turn], unlogged: Sequence[str] = ()) -> None:
        """`unlogged` are the files that have changed since the last turn."""
        self._turns = sorted(turns, key=lambda turn: turn.ended)
        self._unlogged = [path for path in unlogged if not is_prose(path)]
        self._timeline = Timeline()
        for turn in self._turns:  # each folder counts as the project
            self._timeline.add(turn._replace(calls=()))
        calls = [
            call._replace(folder=call.folder or turn.folder, at=call.at or turn.at)
            for turn in self._turns
            for call in turn.calls
        ]
        if turns:
            calls.sort(key=lambda call: call.at or turns[0].at)
            self._timeline.add(self._turns[-1]._replace(calls=tuple(calls), prose=""))

    def claims(
        self, conversations: Sequence[Sequence[Turn]], claimed: Collection[str]
    ) -> list[LastClaim]:
        """The last of each kind. Each is first weighed in its own conversation."""
        weighed = {id: each for one in conversations for id, each in weigh_each(one, claimed)}
        made: dict[str, list[tuple[Turn, Statement, Evidence]]] = {}
        for turn in self._turns:
            for statement, evidence in weighed.get(turn.id, ()):
                made.setdefault(statement.kind, []).append((turn, statement, evidence))
        found = []
        for kind, every in made.items():
            turn, statement, evidence = every[-1]
            verdict, reason = self._by_now(turn, statement, evidence)
            denied = sum(one.verdict is Verdict.CONTRADICTED for _, _, one in every)
            found.append(
                LastClaim(
                    kind, verdict, reason, len(every), denied, turn.id, turn.agent, turn.ended
                )
            )
        return sorted(found, key=lambda claim: list(Verdict).index(claim.verdict))

    def _by_now(self, turn: Turn, statement: Statement, then: Evidence) -> tuple[Verdict, str]:
        verdict, reason = then.verdict, then.reason
        of_code = statement.of_the_code
        if not (check := resting_check(statement, self._timeline)):
            return verdict, reason
        if check.call.at and check.call.at > turn.ended:
            if check.end is End.PASSED and (of_code or verdict.flagged):
                verdict = Verdict.SUPPORTED
                reason = f"later, {check.label} {reasons.success(check)}"
            elif check.end is End.FAILED and of_code:
                return Verdict.CONTRADICTED, f"later, {check.label} {reasons.failure(check)}"
            elif of_code and verdict is Verdict.SUPPORTED:
                return Verdict.UNKNOWN, f"later, {check.label} {reasons.no_outcome(check)}"
        if of_code and verdict is Verdict.SUPPORTED and check.end is End.PASSED:
            change = change_after(statement, check, self._timeline)
            edit = self._timeline.last_code_edit(check.at)
            if change and change.outdates and edit and (edit.call.at or turn.at) > turn.ended:
                return Verdict.STALE, f"{change.what} after {check.label}"
            if self._unlogged:
                return Verdict.STALE, f"{self._unlogged[0]} changed after {check.label}"
        return verdict, reason

    def runs(self) -> list[LastRun]:
        """A command that serves as several checks is listed once."""
        last = {check.at: check for role in _ROLES[::-1] for check in self._last_of(role)}
        ordered = sorted(last.values(), key=lambda check: (_ROLES.index(check.role), check.at))
        return [self._run(check) for check in ordered]

    def _last_of(self, role: CheckRole) -> Iterator[Check]:
        """A run of some tests is worth showing only if it is the very last."""
        if role is CheckRole.CI:  # every look is at the same pipeline
            ended = (one for one in self._timeline.checks(role) if one.end in _RESULTS)
            yield from islice(ended, 1)
            return
        seen, labels = set[str](), set[str]()
        for check in self._timeline.checks(role):
            words = [word for word in check.step.command.words if not word.startswith("-")]
            name = check.step.purpose.tool or " ".join(words[:3])
            if seen and check.step.purpose.partial and role is CheckRole.TESTS:
                continue
            name += " in part" * check.step.purpose.partial
            is_new = name not in seen and check.label not in labels
            if is_new and check.ran and CheckRole.DEPLOY not in check.step.purpose.roles:
                seen.add(name)
                labels.add(check.label)
                yield check
            if len(seen) == _MOST_OF_A_ROLE:
                return

    def _run(self, check: Check) -> LastRun:
        changes = changes_since(check, self._timeline)
        edits = [
            f"({command_label(edit.by).strip('`')})" if edit.by else edit.path
            for edit in sorted(changes, key=lambda edit: is_test_file(edit.path))
        ]
        by_a_hook = check.inner and check.step.purpose.tool == "git"
        return LastRun(
            check.role.value,
            command_label(check.step.command).strip("`") + " (its hook)" * by_a_hook,
            _RESULTS.get(check.end, "unknown"),
            # A line of JSON about a pull request may hold its description.
            "" if '":' in check.summary.line else one_line(check.summary.line, 120),
            check.step.purpose.partial and check.role is CheckRole.TESTS,
            check.call.at,
            tuple(dict.fromkeys([*self._unlogged, *edits])),
        )
