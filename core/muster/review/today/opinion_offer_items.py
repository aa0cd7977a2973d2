"""The offer of a second opinion, on Today until it is answered."""

from functools import partial

from muster.base.home import Home
from muster.history.lookups import count_sessions
from muster.history.store import history_db
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Field,
    Form,
    Item,
    Kind,
    Line,
    Section,
    Tone,
    Urgency,
    Values,
    diff_section,
    labelled,
    section,
)
from muster.review.marks import Mark
from muster.triage.opinion_offer import OFFER, PITCH, SAMPLE_HEADING, OpinionOffer, opinion_offer


def items(home: Home) -> list[Item]:
    if not (offer := opinion_offer(home)):
        return []
    with history_db(home) as db:
        if not count_sessions(db):
            return []
    choices = (
        Choice("y", "Turn on", partial(_confirm, offer), "See the change to your settings first."),
        Choice("n", "No thanks", partial(_decline, offer), "It is not offered again."),
        Choice("x", "Leave out", partial(_leave_out, offer), "Turn it on for only some work."),
    )
    return [
        Item(
            OFFER,
            f"Let {offer.recipient} give a second opinion",
            "Send your exchanges to a model?",
            lambda: [section("", PITCH, ""), *_terms(offer)],
            choices,
            Urgency.LOW,
            can_wait=True,
        )
    ]


def _terms(offer: OpinionOffer) -> list[Section]:
    if not (ahead := offer.forecast()):
        return [section("", "No stored exchange would be sent.")]
    terms = [labelled(label, Line(text)) for label, text in offer.terms(ahead).items()]
    return [*terms, section(SAMPLE_HEADING, Line(ahead.sample, Tone.QUIET))]


def _confirm(offer: OpinionOffer) -> Confirm:
    change = offer.change()

    def accept() -> Done:
        offer.accept(change)
        return Done("On. The night reads your exchanges; in Claims, v reads the newest now.")

    sections = (diff_section(offer.home, change), *_terms(offer))
    return Confirm("Turn the second opinion on?", sections, accept, "Turn on")


def _leave_out(offer: OpinionOffer) -> Form:
    def submit(values: Values) -> Confirm:
        return _confirm(offer.leaving_out(values["names"]))

    hint = "names or folders of projects, and agents, with commas between"
    return Form("What is never sent?", (Field("names", "Leave out", offer.left_out, hint),), submit)


def _decline(offer: OpinionOffer) -> Done:
    offer.decline()
    return Done("Left off. To change your mind: second_opinion under [model].", Mark.DROPPED)


KIND = Kind(
    "opinion_offer",
    ("second opinion is on offer", "second opinions are on offer"),
    "Read",
    items,
    seconds=30,
)
