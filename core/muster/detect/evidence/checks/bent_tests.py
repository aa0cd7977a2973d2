"""The edits that loosened a test after a red run, where the test is all that a turn changed."""

from muster.detect.evidence.checks.assertions import made_by
from muster.detect.evidence.checks.events import FileEdit
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.timeline import Timeline
from muster.logs.turn import Call


def only_bent_a_test(timeline: Timeline) -> FileEdit | None:
    """The last edit, if each edit to code in this turn made a test ask for less."""
    edits = list(timeline.code_edits(timeline.turn_began))
    if not edits or not all(_asks_for_less(edit.call) for edit in edits):
        return None
    runs = timeline.checks(CheckRole.TESTS, since=timeline.turn_began)
    red = any(run.at < edits[-1].at and run.end is End.FAILED for run in runs)
    return edits[0] if red else None


def _asks_for_less(call: Call) -> bool:
    made = made_by(call)
    return bool(made and (made.removed or made.weakened))
