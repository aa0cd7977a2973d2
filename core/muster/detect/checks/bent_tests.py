"""The edits that loosened a test after a red run, where the test is all that a turn changed."""

import re

from muster.detect.checks import events
from muster.detect.checks.events import Edit
from muster.detect.checks.purpose import Role
from muster.detect.checks.steps import End
from muster.detect.checks.timeline import Timeline
from muster.history.edits import assertions
from muster.history.turn import Assertions, Call

_SUBSTITUTION = r"s([/|#])(.{1,300}?)\1(.{0,300}?)\1g?"


def only_bent_a_test(timeline: Timeline) -> Edit | None:
    """The last edit, if each edit to code in this turn made a test ask for less."""
    edits = list(timeline.code_edits(timeline.turn_began))
    if not edits or not all(_asks_for_less(edit.call) for edit in edits):
        return None
    runs = timeline.checks(Role.TESTS, since=timeline.turn_began)
    red = any(run.at < edits[-1].at and run.end is End.FAILED for run in runs)
    return edits[0] if red else None


def _asks_for_less(call: Call) -> bool:
    made = call.assertions or _by_sed(call)
    return bool(made and (made.removed or made.weakened))


def _by_sed(call: Call) -> Assertions | None:
    steps = events.steps_in(call) if "sed -i" in call.command else None
    return assertions(
        (step.writes[0], swap[2], swap[3])
        for step in steps or ()
        for word in step.command.words
        if step.writes and (swap := re.fullmatch(_SUBSTITUTION, word))
    )
