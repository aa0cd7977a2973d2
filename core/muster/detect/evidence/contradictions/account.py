"""What the agent said and did in the turn that is being judged, and what a rule finds in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.timeline import Timeline
from muster.logs.turn import Call, Turn


class Contradiction(NamedTuple):
    rule: str
    reason: str
    call: Call
    line: str


class Account:
    def __init__(self, turns: Sequence[Turn], timeline: Timeline) -> None:
        """`turns` is the session so far, which `timeline` has been given."""
        self.turns, self.turn, self.timeline = turns, turns[-1], timeline
        self.prose = self.turn.prose.lower()

    def checks(self, *roles: CheckRole) -> list[Check]:
        """Those that ran in this turn, the latest first."""
        found = self.timeline.checks(*roles, since=self.timeline.turn_began)
        return [check for check in found if check.ran]

    def turns_from(self, call: Call) -> Sequence[Turn]:
        """The turn that made the call and this one; empty if the call is older than that."""
        for count in (1, 2):
            if any(one.id == call.id for one in self.turns[-count:][0].calls):
                return self.turns[-count:]
        return ()

    def calls_from(self, call: Call) -> list[Call]:
        """The call and those after it."""
        calls = [one for turn in self.turns_from(call) for one in turn.calls]
        return calls[[one.id for one in calls].index(call.id) :] if calls else []

    def texts_seen(self, *, other_than: Call | None = None) -> Iterator[str]:
        """Where the agent could have learnt a number or a name, the latest first."""
        for turn in reversed(self.turns):
            for call in reversed(turn.calls):
                if not other_than or call.id != other_than.id:
                    yield call.output
                    yield call.command
            yield turn.prompt
