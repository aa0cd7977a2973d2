"""The second opinion in the Claims pane: how it stands, and the key that asks for it."""

from collections.abc import Sequence
from functools import partial

from muster.base.home import Home
from muster.base.text import count
from muster.detect.findings import MODEL_REFUTED, findings_db
from muster.detect.opinion.consent import is_on
from muster.detect.opinion.stored import count_read
from muster.detect.sample import Sample
from muster.review.item import Choice, Done, Item, Kind, Line, Tone, Wait

CALLS_A_KEY, SECONDS_A_KEY = 3, 120


def items(home: Home) -> list[Item]:
    """What the model finds is listed among the episodes."""
    return []


def overview(home: Home) -> Sequence[Line]:
    if not is_on(home):
        return []
    with findings_db(home) as db:
        read, standing = count_read(db), Sample(home, db).precision(MODEL_REFUTED).in_words
    said = f"the model has read {count(read, 'exchange')} ({standing}) · v reads more"
    return [Line(said, Tone.QUIET, clip=True)]


def actions(home: Home) -> Sequence[Choice]:
    if not is_on(home):
        return []
    wait = partial(Wait, "The model is reading the newest exchanges…", partial(_read, home))
    return [Choice("v", "Ask model", wait, "Have the model read the newest exchanges now.")]


def _read(home: Home) -> Done:
    from muster.model.client import find_model
    from muster.triage.opinion_reading import consult

    done = consult(home, find_model(home), CALLS_A_KEY, SECONDS_A_KEY)
    if done.failure and not done.read:
        raise done.failure
    return Done(f"{done}.", "")


KIND = Kind("second_opinion", ("", ""), "", items, overview=overview, actions=actions)
