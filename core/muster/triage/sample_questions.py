"""Today's sample as questions, and the person's labels."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import one_line
from muster.decisions.precision import Judgement, label_id
from muster.decisions.record import decide
from muster.detect.findings import findings_db, hits_of
from muster.detect.hit import Hit, sentence_at
from muster.detect.sample import LABELS_A_DAY, Drawn, Sample
from muster.history.store import get_turn, reply_to, stored_turn


class Asked(NamedTuple):
    drawn: Drawn
    title: str
    question: str
    project: str

    @property
    def id(self) -> str:
        return label_id(self.drawn.detector, self.drawn.turn)


def questions(db: sqlite3.Connection, sample: Sample, draw: Iterable[Drawn]) -> Iterator[Asked]:
    for drawn in draw:
        if (turn := get_turn(db, drawn.turn)) is None:
            continue  # labelled today, and forgotten since
        hit = hits_of(db, drawn.turn).get(drawn.detector)
        title = f"{drawn.detector}: “{quoted(db, turn.id, hit)}”"
        yield Asked(drawn, title, sample.questions[drawn.detector], project_name(turn.project))


def unlabelled(home: Home) -> list[Asked]:
    with findings_db(home) as db:
        sample = Sample(home, db)
        return list(questions(db, sample, (x for x in sample.today() if not x.judgement)))


def quoted(db: sqlite3.Connection, turn: str, hit: Hit | None) -> str:
    """The words that a detector fired on, or else the agent's first."""
    reply = reply_to(db, turn) if hit and hit.side == "reply" else None
    text = reply.prompt if reply else stored_turn(db, turn).prose
    return sentence_at(text, hit, 70) if hit else one_line(text, 70)


def label(home: Home, detector: str, turn: str, judgement: Judgement) -> None:
    with findings_db(home) as db:
        stored_turn(db, turn)
        answer = Sample(home, db).answer(detector, turn, judgement)
    decide(home, f"Labelled a {detector} hit as {judgement}", answer)


def why_none_is_asked(home: Home) -> str:
    with findings_db(home) as db:
        labelled = [x for x in Sample(home, db).labels if x.drawn]
    if sum(x.at >= clock.midnight() for x in labelled) >= LABELS_A_DAY:
        return "That was today's sample."
    if labelled:
        return "Nothing to label: every detector is validated, or has no more hits."
    return "Once a detector fires on your history, a few answers here show how far to trust it."
