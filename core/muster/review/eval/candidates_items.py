"""Proposed golden questions: promote, edit or drop."""

from datetime import date
from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.text import one_line
from muster.golden.curation import drop, promote
from muster.golden.questions import GoldenCandidate, candidates_file
from muster.golden.settings import golden_settings
from muster.review.eval.questions_items import open_note, question_form, question_sections
from muster.review.item import Choice, Done, Item, Kind, Line, Section, Tone, Urgency, section
from muster.review.marks import Mark
from muster.vault.folder import Vault, configured_vault


def _items(home: Home) -> list[Item]:
    if not (vault := configured_vault(home)):
        return []
    days = golden_settings(home).lapse_days
    waiting = [(one, one.last_day(days)) for one in candidates_file(vault.root).questions]
    return [_item(vault, one, last_day) for one, last_day in waiting if last_day >= clock.today()]


def _item(vault: Vault, candidate: GoldenCandidate, last_day: date) -> Item:
    name = candidate.id
    form = question_form(
        "Edit it, and add it to the test", candidate, partial(promote, vault, name)
    )
    choices = (
        Choice("y", "Test it", lambda: Done(promote(vault, name)), "Ask it every night."),
        Choice("n", "Drop", lambda: Done(drop(vault, name), Mark.DROPPED), "Not worth asking."),
        Choice("e", "Edit", lambda: form, "Change it, then add it to the test."),
        Choice("o", "Open", lambda: open_note(vault, candidate, None), "Open its source."),
    )
    return Item(
        name,
        f"proposed: {one_line(candidate.question)}",
        "Should your notes be tested on this every night?",
        lambda: _detail(candidate, last_day),
        choices,
        Urgency.OPTIONAL,
        can_wait=True,
    )


def _detail(candidate: GoldenCandidate, last_day: date) -> list[Section]:
    notes = [f"Worded by {candidate.by}."] if candidate.by else []
    notes += [f"If you do nothing, it lapses after {last_day}."] if last_day < date.max else []
    lines = (Line(candidate.fact), Line(" ".join(notes), Tone.QUIET))
    source = [section(f"From {candidate.source}", *lines)] if candidate.source else []
    return [*question_sections(candidate, None), *source]


KIND = Kind("candidate", ("test question proposed", "test questions proposed"), "Decide", _items, 8)
