"""From a false alarm to an exclusion, with a preview of the labelled hits that it would drop."""

from functools import partial

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.decisions.precision import Judgement
from muster.decisions.record import decide
from muster.detect.detectors import load_detectors
from muster.detect.findings import findings_db, hits_of
from muster.detect.hit import Hit, sentence_at
from muster.detect.sample import Sample
from muster.detect.user_file import add_exclusion, literal_pattern
from muster.history.store import reply_to, stored_turn
from muster.review.item import (
    Confirm,
    Done,
    Field,
    Form,
    Line,
    Section,
    Tone,
    Values,
    diff_section,
    section,
)
from muster.review.label.label_marks import mark_of


def draft_exclusion(home: Home, detector: str, turn: str) -> Form:
    if (found := _hit(home, detector, turn)) is None:
        raise MusterError(f"The {detector} detector no longer fires here")
    hit, prose, reply = found
    matched = (prose if hit.side == "prose" else reply)[hit.start : hit.end]
    hint = "A regular expression. What it matches is never flagged."
    return Form(
        f"Exclude from the {detector} detector",
        (Field("pattern", "Pattern", literal_pattern(matched), hint),),
        partial(_confirm, home, detector, turn),
        aside=lambda values: [preview(home, detector, values["pattern"].strip(), turn)],
    )


def _hit(home: Home, detector: str, turn: str) -> tuple[Hit, str, str] | None:
    with findings_db(home) as db:
        if hit := hits_of(db, turn).get(detector):
            reply = reply_to(db, turn)
            return hit, stored_turn(db, turn).prose, reply.prompt if reply else ""
    return None


def preview(home: Home, detector: str, pattern: str, turn: str) -> Section:
    """Which labelled hits the pattern would drop. Dropping real ones is the cost to look for."""
    trial = load_detectors(home).excluding(detector, pattern)
    with findings_db(home) as db:
        judged = {label.turn: label.judgement for label in Sample(home, db).of(detector)}
    judged[turn] = Judgement.FALSE_ALARM
    dropped: dict[str, Line] = {}
    for labelled, judgement in judged.items():
        if found := _hit(home, detector, labelled):
            hit, prose, reply = found
            if all(kept.detector != detector for kept in trial.run(prose, reply or None)):
                quoted = sentence_at(prose if hit.side == "prose" else reply, hit, 90)
                tone = Tone.BAD if judgement is Judgement.REAL else Tone.PLAIN
                dropped[labelled] = Line(f"{judgement}: {quoted}", tone, clip=True)
    real = sum(judged[labelled] is Judgement.REAL for labelled in dropped)
    missed = [] if turn in dropped else [Line("! It does not match this false alarm.", Tone.WARN)]
    heading = f"Would drop {count(len(dropped), 'labelled hit')}, {real} of them real"
    return section(heading, *missed, *dropped.values())


def _confirm(home: Home, detector: str, turn: str, values: Values) -> Confirm:
    pattern = values["pattern"].strip()
    change = add_exclusion(home, detector, pattern)
    sections = (diff_section(home, change), preview(home, detector, pattern, turn))
    return Confirm(
        "Add this exclusion?", sections, partial(_save, home, detector, turn, change), "Add it"
    )


def _save(home: Home, detector: str, turn: str, change: Change) -> Done:
    with findings_db(home) as db:
        answer = Sample(home, db).answer(detector, turn, Judgement.FALSE_ALARM)
    decide(home, f"Added an exclusion to the {detector} detector", answer, changes=[change])
    message = "Excluded. It applies to all history at the next import (ctrl+r)."
    return Done(message, mark_of(detector, Judgement.FALSE_ALARM))
