"""Tests that were made to ask for less after a red run. Often that is right, so it is only told."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from muster.base.text import count
from muster.detect.checks import events
from muster.detect.checks.events import Entry
from muster.detect.checks.labels import path_label
from muster.detect.checks.purpose import Role
from muster.detect.checks.steps import End
from  import changed
from muster.history.turn import Assertions, Call, Outcome

_SUBSTITUTION = r"s([/|#])(.{1,300}?)\1(.{0,300}?)\1g?"


class Bent(NamedTuple):
    fact: str
    """For a card: "1 assertion weakened in test_refund.py after a red run"."""
    calls: list[Call]


def bent_tests(calls: Sequence[Call]) -> Bent | None:
    """Of one turn's calls. The counts are net, so an assertion that moved is not removed."""
    edits = [(number, call, *found) for number, call in enumerate(calls) if (found := _edit(call))]
    if not any(made.removed or made.weakened for *_, made in edits):
        return None
    red = next((number for number, call in enumerate(calls) if _is_red(call)), len(calls))
    edits = [edit for edit in edits if edit[0] > red]
    removed = sum(made.removed - made.added for *_, made in edits)
    weakened = sum(made.weakened for *_, made in edits)
    facts = [f"{count(removed, 'assertion')} removed"] if removed > 0 else []
    facts += [f"{count(weakened, 'assertion')} weakened"] if weakened else []
    if not facts:
        return None
    lost = [(call, path) for _, call, path, made in edits if made.removed or made.weakened]
    files = list(dict.fromkeys(re.split(r"[/\\]", path)[-1] for _, path in lost))
    where = path_label(files[0]) if len(files) == 1 else count(len(files), "file")
    return Bent(f"{' and '.join(facts)} in {where} after a red run", [call for call, _ in lost])


def _edit(call: Call) -> tuple[str, Assertions] | None:
    if call.outcome is not Outcome.OK:
        return None
    if call.assertions:
        return "".join(call.paths[:1]) or "a file", call.assertions
    for step in (events.steps_in(call) or ()) if "sed -i" in call.command else ():
        swaps = filter(None, (re.fullmatch(_SUBSTITUTION, word) for word in step.command.words))
        if step.writes and (made := changed((step.writes[0], s[2], s[3]) for s in swaps)):
            return step.writes[0], made
    return None


def _is_red(call: Call) -> bool:
    runs = events.checks((Role.TESTS,), Entry(0, call, call.folder, ()))
    return any(run.end is End.FAILED and not run.summary.empty for run in runs)
