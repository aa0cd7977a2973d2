"""The optional lines at stop, each offered once, with how often it would have appeared."""

from muster.base.home import Home
from muster.decisions.record import Answer, decide, latest
from muster.review.item import Choice, Done, Item, Kind, Line, Section, Step, Tone, Urgency, section
from muster.review.marks import Mark
from muster.setup.hooks.advisories import AdvisoryRate, rates
from muster.setup.hooks.hook_status import ever_installed
from muster.setup.hooks.settings import OPT_IN, advisory_change, hook_settings

_ANSWER = "advisory"
_ENOUGH_TURNS = 30
_RARE = 0.02
"""A line that would appear at more stops than this is offered in the pane, not on Today."""
_MEANINGS = {
    "stale": "The check passed, but the agent edited files afterwards and did not run it again.",
    "unchecked": "The agent says that the work is done, and ran nothing that would show it.",
    "offloaded": "The agent asks you to find out whether the work is right.",
}


def _items(home: Home) -> list[Item]:
    if not ever_installed(home):
        return []
    settled = {*latest(home, _ANSWER), *hook_settings(home).advisories}
    offered = [name for name in OPT_IN if name not in settled]
    return [
        _item(home, rate)
        for rate in sorted(rates(home) if offered else [], key=lambda rate: rate.times)
        if rate.advisory in offered and rate.times and rate.turns >= _ENOUGH_TURNS
    ]


def _item(home: Home, rate: AdvisoryRate) -> Item:
    name = rate.advisory

    def turn_on() -> Step:
        change = advisory_change(home, name, on=True)
        decide(
            home,
            f"Turned on the line for {name} claims",
            Answer(_ANSWER, name, "on"),
            changes=[change],
        )
        return Done(f"You will get a line when a claim is {name}.")

    def leave_off() -> Step:
        decide(home, f"Left off the line for {name} claims", Answer(_ANSWER, name, "off"))
        return Done(f"Left off. `muster hooks advise {name} on` changes that.", Mark.DROPPED)

    return Item(
        id=name,
        title=f"Warn of {name} claims? {rate}",
        question=f"Do you want one line, as the agent stops, when its claim is {name}?",
        detail=lambda: _detail(rate),
        choices=(
            Choice("y", "Turn on", turn_on, "Show the line from the next turn on."),
            Choice("n", "Leave off", leave_off, "Do not ask again."),
        ),
        urgency=Urgency.LOW if rate.times <= _RARE * rate.turns else Urgency.OPTIONAL,
        can_wait=True,
    )


def _detail(rate: AdvisoryRate) -> list[Section]:
    quiet = "Only you see it. It never blocks the agent, and never repeats itself in a session."
    return [
        section(rate.advisory.capitalize(), _MEANINGS[rate.advisory]),
        section("In your history", f"It would have appeared in {rate}.", Line(quiet, Tone.QUIET)),
    ]


KIND = Kind(
    name="hook_advisories",
    headline=("warning can be turned on", "warnings can be turned on"),
    verb="Choose",
    items=_items,
)
