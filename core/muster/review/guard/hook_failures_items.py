"""Hooks that failed. The agent carried on each time, so this is the only place that it shows."""

from datetime import timedelta

from muster.agents.profiles import profile
from muster.agents.registry import NAMES
from muster.base import clock
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.decisions.record import Answer, decide, latest
from muster.review.item import Choice, Done, Item, Kind, Line, Section, Step, Tone, Urgency, section
from muster.setup.hooks.hook_status import HookFailure, failures

_ANSWER = "hook-failure"
_URGENT_FOR = timedelta(days=2)
_MOMENTS = {
    "tool": "before a tool call",
    "start": "at a session's start",
    "prompt": "on a prompt",
    "compact": "at a compaction",
    "stop": "when the agent stopped",
}


def _items(home: Home) -> list[Item]:
    found = failures(home)
    seen = latest(home, _ANSWER) if found else {}
    horizon = clock.stamp(clock.horizon())
    until = {id: x.detail["until"] for id, x in seen.items() if x.detail["until"] <= horizon}
    return [_item(home, one) for one in found if until.get(one.id, "") < clock.stamp(one.last)]


def _item(home: Home, failure: HookFailure) -> Item:
    def dismiss() -> Step:
        answer = Answer(_ANSWER, failure.id, "seen", {"until": clock.stamp(failure.last)})
        decide(home, "Dismissed a hook failure", answer)
        return Done("Dismissed. It comes back if it happens again.")

    guarding = "tool" in failure.events and clock.age(failure.last) < _URGENT_FOR
    return Item(
        id=failure.id,
        title=one_line(failure.error),
        question="A hook failed, and let the agent carry on. Is it mended?",
        detail=lambda: _detail(failure),
        choices=(Choice("y", "Dismiss", dismiss, "Hide it until it happens again."),),
        urgency=Urgency.ALARM if guarding else Urgency.NORMAL,
        can_wait=True,
    )


def _detail(failure: HookFailure) -> list[Section]:
    agents = ", ".join(profile(a).title if a in NAMES else a for a in failure.agents)
    moments = ", ".join(_MOMENTS.get(event, event) for event in failure.events)
    often = f"{count(failure.times, 'time')}, last {clock.when(failure.last)}"
    return [
        section("What went wrong", Line(f"✗ {failure.error}", Tone.BAD)),
        section("When", f"{often}: in {agents}, {moments}."),
    ]


KIND = Kind(
    name="hook_failures",
    headline=("kind of hook failure", "kinds of hook failure"),
    verb="Mend",
    items=_items,
    seconds=20,
)
