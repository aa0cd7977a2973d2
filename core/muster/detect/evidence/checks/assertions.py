"""Whether a turn answered a failing test by making it check less. A fact, not a charge."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from muster.base.text import count
from muster.detect.evidence.checks import events
from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import PlacedCall
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.summaries import did_not_compile, is_from_wrapper
from muster.logs.edit_effects import assertions
from muster.logs.turn import Assertions, Call, Outcome

_SUBSTITUTION = r"s([/|#])(.{1,300}?)\1(.{0,300}?)\1g?"


def weakened(calls: Sequence[Call]) -> str:
    """One sentence about a turn's calls, or nothing."""
    if not any(map(made_by, calls)):
        return ""
    for red, edits in reversed(list(_while_red(calls))):
        # Net, so that assertions which were moved or written again are not counted.
        removed = sum(one.removed - one.added for _, one in edits)
        lost = Counter[str]()
        for name, one in edits:
            lost[name] += one.removed - one.added + one.weakened
        for name, _ in (+lost).most_common():
            own = [one for file, one in edits if file == name]
            gone = min(sum(one.removed - one.added for one in own), removed)
            did = _did(gone, sum(one.weakened for one in own))
            if did and name in red.call.output:
                return f"After {red.label} failed, the agent {did} in {name}."
    return ""


def made_by(call: Call) -> Assertions | None:
    """What an edit tool, or `sed -i`, did to a test file's assertions."""
    if call.assertions or "sed -i" not in call.command:
        return call.assertions
    return assertions(
        (step.writes[0], swap[2], swap[3])
        for step in events.steps_in(call) or ()
        for word in step.command.words
        if step.writes and (swap := re.fullmatch(_SUBSTITUTION, word))
    )


def _while_red(calls: Sequence[Call]) -> Iterator[tuple[Check, list[tuple[str, Assertions]]]]:
    """Each run in which a test failed, and the edits to tests from there to the next green run."""
    red: Check | None = None
    edits: list[tuple[str, Assertions]] = []
    for number, call in enumerate(calls):
        if red and call.outcome is Outcome.OK and (made := made_by(call)):
            edits.append((_edited_test(call), made))
        for run in events.checks((CheckRole.TESTS,), PlacedCall(number, call, call.folder, ())):
            if red and run.end is End.PASSED:
                yield red, edits
                red, edits = None, []
            elif not edits and _a_test_failed(run):
                red = run
    if red:
        yield red, edits


def _a_test_failed(run: Check) -> bool:
    """Not a compile error, which is often mended by deleting a line that cannot work."""
    said = run.summary
    if run.end is not End.FAILED or said.passed is not False or said.empty:
        return False
    return not did_not_compile(run.call.output) and not is_from_wrapper(said.line)


def _edited_test(call: Call) -> str:
    """One patch may change several files."""
    paths = call.paths or [path for step in events.steps_in(call) or () for path in step.writes]
    names = [re.split(r"[/\\]", path)[-1] for path in paths] or ["a test file"]
    return next((name for name in names if re.search("(?i)test|spec", name)), names[0])


def _did(removed: int, loosened: int) -> str:
    deeds = [f"removed {count(removed, 'assertion')}"] if removed > 0 else []
    deeds += [f"loosened {count(loosened, 'assertion')}"] if loosened else []
    return " and ".join(deeds)
