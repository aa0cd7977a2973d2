"""A random sample of detector hits, and a few turns with none, for the person to judge."""

from dataclasses import replace
from functools import partial

from muster.base.home import Home
from muster.decisions.precision import Judgement, label_id
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, by_model, findings_db, hits_of
from muster.detect.sample import Drawn, Sample
from muster.history.store import stored_turn
from muster.review.conversation import (
    conversation_page,
    exchange_sections,
    place_of,
    reasons,
)
from muster.review.item import Choice, Done, Item, Kind, Line, Section, Step, Tone, Urgency, section
from muster.review.label.label_marks import mark_of
from muster.triage.sample_questions import label, questions, why_none_is_asked

_ON_HITS = (
    ("Real", "Yes: the detector was right to fire."),
    ("False alarm", "No: it should not have fired."),
)
_ON_OTHERS = (
    ("Yes, missed", "Yes: the detector should have fired here."),
    ("No", "No: it was right to stay silent."),
)


def items(home: Home) -> list[Item]:
    """Never on Today: a random hit measures a detector, and tells the person nothing."""
    with findings_db(home) as db:
        sample, listed = Sample(home, db), []
        for drawn, title, question, project in questions(db, sample, sample.today()):
            item = _item(home, drawn, title, question)
            listed.append(replace(item, urgency=Urgency.OPTIONAL, project=project))
    return listed


def _item(home: Home, drawn: Drawn, title: str, question: str) -> Item:
    judged = partial(_judged, home, drawn)
    (yes, yes_means), (no, no_means) = _ON_HITS if drawn.fired else _ON_OTHERS
    choices = [
        Choice("y", yes, partial(judged, Judgement.REAL), yes_means),
        Choice("n", no, partial(judged, Judgement.FALSE_ALARM), no_means),
        Choice(
            "s",
            "Unsure",
            partial(judged, Judgement.UNSURE),
            "You cannot tell. It counts neither way.",
        ),
        Choice("o", "Open", partial(conversation_page, home, drawn.turn), "Read the conversation."),
    ]
    if (
        drawn.fired
        and not drawn.detector.startswith(by_model(""))
        and drawn.detector != CONTRADICTED
    ):
        meaning = "A false alarm: keep the detector from firing on text like this."
        choices.insert(3, Choice("x", "Exclude", partial(_exclude, home, drawn), meaning))
    return Item(
        label_id(drawn.detector, drawn.turn),
        title,
        question,
        partial(_detail, home, drawn),
        tuple(choices),
        mark=mark_of(drawn.detector, drawn.judgement) if drawn.judgement else "",
    )


def _judged(home: Home, drawn: Drawn, judgement: Judgement) -> Done:
    label(home, drawn.detector, drawn.turn, judgement)
    said = (
        judgement
        if drawn.fired
        else {"real": "missed", "false alarm": "rightly passed over"}.get(judgement, judgement)
    )
    return Done(f"Saved as {said}.", mark_of(drawn.detector, judgement))


def _exclude(home: Home, drawn: Drawn) -> Step:
    from muster.review.label.exclusion_form import draft_exclusion

    return draft_exclusion(home, drawn.detector, drawn.turn)


def _detail(home: Home, drawn: Drawn) -> list[Section]:
    with findings_db(home) as db:
        place = Line(place_of(stored_turn(db, drawn.turn)), Tone.QUIET, clip=True)
        answers_a_claim = drawn.detector in ("refuted", MODEL_REFUTED)
        marked = ("claim", drawn.detector) if answers_a_claim else (drawn.detector,)
        sections = exchange_sections(db, drawn.turn, marked)
        standing = {drawn.detector: Sample(home, db).precision(drawn.detector).brief}
        why = reasons(hits_of(db, drawn.turn), standing)
    if why and drawn.fired:
        return [section("", place), *sections, section("Why it was flagged", *why)]
    silent = Line("Not flagged. It is here so that misses are seen too.", Tone.WARN)
    return [section("", place, silent), *sections]


def overview(home: Home) -> list[Line]:
    """The precision of the detectors in today's draw."""
    with findings_db(home) as db:
        sample = Sample(home, db)
        drawn = dict.fromkeys(x.detector for x in sample.today() if x.fired)
        names = list(drawn or sample.versions)[:5]
        rows = [(name, str(sample.precision(name))) for name in names]
        if both := sample.side_by_side().get("refuted"):
            rows = [*rows[:4], ("refuted", str(both))]
    width = max((12, *(len(name) for name, _ in rows))) + 1
    return [Line(f"{name:<{width}}{said}", Tone.QUIET, clip=True) for name, said in rows]


KIND = Kind(
    "labels",
    ("finding to spot-check", "findings to spot-check"),
    "Label",
    items,
    seconds=10,
    overview=overview,
    empty=why_none_is_asked,
)
