"""Drawing the turns that the person is asked to label, and each detector's standing from them."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from muster.base import clock
from muster.base.home import Home
from muster.decisions.precision import (
    LABELS_NEEDED,
    Judgement,
    Label,
    Precision,
    label_answer,
    labels,
    precision,
)
from muster.decisions.record import Answer
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, by_model
from muster.detect.opinion.stored import opinions_of
from muster.history.store import recall

LABELS_A_DAY = 10
UNFLAGGED_A_DAY = 2
UNFLAGGED_A_DETECTOR = 5

# Those that put items on Today are worth validating first.
_FIRST = ("refuted", MODEL_REFUTED, CONTRADICTED)
_COULD_HAVE_FIRED = {
    "refuted": "EXISTS (SELECT 1 FROM claims WHERE turn = t.id AND answered)",
    CONTRADICTED: "EXISTS (SELECT 1 FROM claims WHERE turn = t.id)",
}
_ANSWERED = "EXISTS (SELECT 1 FROM turn_view r WHERE r.previous = t.id AND r.origin = 'person')"


@dataclass(frozen=True, slots=True)
class Drawn:
    detector: str
    turn: str
    fired: bool
    judgement: Judgement | None = None


@dataclass(frozen=True, slots=True)
class SideBySide:
    """Of the labelled turns that the model has read, on how many each was right."""

    rules: int
    model: int
    of: int

    def __str__(self) -> str:
        return f"of {self.of} labelled, the rules got {self.rules} right and the model {self.model}"


class Sample:
    """The person's labels beside the hits as they now stand."""

    def __init__(self, home: Home, db: sqlite3.Connection) -> None:
        self.db = db
        described = json.loads(recall(db, "findings.detectors") or "{}")
        self.questions: dict[str, str] = described.get("questions", {})
        versions: dict[str, str] = described.get("versions", {})
        self.versions = {name: versions[name] for name in (*_FIRST, *versions) if name in versions}
        self.labels = [label for label in labels(home) if label.detector in versions]
        pairs = {name: by_model(name) for name in versions if by_model(name) in versions}
        self._twins = pairs | {model: rules for rules, model in pairs.items()}

    def of(self, detector: str) -> list[Label]:
        own = [label for label in self.labels if label.detector == detector]
        if not (lent := self._lent(detector, own)):
            return own
        return [*(label for label in own if label.turn not in lent), *lent.values()]

    def _lent(self, detector: str, own: list[Label]) -> dict[str, Label]:
        """Rules and model answer one question, so a label of either counts for both.

        Only on turns that this one's own draw holds, or its sample would not be random.
        """
        twin, counted = self._twins.get(detector), {x.turn for x in own if x.drawn and x.fired}
        if not (others := [x for x in self.labels if x.detector == twin and x.turn not in counted]):
            return {}
        draw = set(self._first_by_lot(detector, LABELS_NEEDED))
        lent = (x for x in others if x.turn in draw)
        return {x.turn: replace(x, detector=detector, drawn=True, fired=True) for x in lent}

    def side_by_side(self) -> dict[str, SideBySide]:
        """By the rules' name, for each question that has such turns."""
        found = {}
        for name in (name for name in self.versions if by_model(name) in self.versions):
            given = sorted(
                (x for x in self.labels if x.detector in (name, by_model(name))), key=lambda x: x.at
            )
            said = {x.turn: x.judgement for x in given if x.judgement is not Judgement.UNSURE}
            rules = model = 0
            read = opinions_of(self.db, said)
            for turn in read:
                real = said[turn] is Judgement.REAL
                rules += self.fires(name, turn) == real
                model += self.fires(by_model(name), turn) == real
            if read:
                found[name] = SideBySide(rules, model, len(read))
        return found

    def fires(self, detector: str, turn: str) -> bool:
        query = "SELECT 1 FROM hits WHERE turn = ? AND detector = ?"
        return self.db.execute(query, [turn, detector]).fetchone() is not None

    def precision(self, detector: str) -> Precision:
        given = [label for label in self.of(detector) if label.drawn]
        return precision(given, {x.turn for x in given if self.fires(detector, x.turn)})

    def standing(self) -> dict[str, str]:
        """What must stand beside each detector's findings: its precision, or "unvalidated"."""
        return {name: self.precision(name).brief for name in self.versions}

    def needed(self, detector: str) -> list[str]:
        """The hits, next in the random order, whose labels would validate this detector."""
        missing = max(LABELS_NEEDED - self.precision(detector).real.of, 0)
        done = {label.turn for label in self.of(detector) if label.drawn and label.fired}
        first = self._first_by_lot(detector, missing + len(done))
        return [turn for turn in first if turn not in done][:missing]

    def _first_by_lot(self, detector: str, most: int) -> list[str]:
        query = "SELECT turn FROM hits WHERE detector = ? ORDER BY lot LIMIT ?"
        return [turn for (turn,) in self.db.execute(query, [detector, most])]

    def today(self) -> list[Drawn]:
        """Today's draw: what was labelled already, then what is still asked."""
        since = clock.midnight()
        given = [x for x in self.labels if x.drawn and x.at >= since]
        room = max(LABELS_A_DAY - len(given), 0)
        unflagged_room = min(max(UNFLAGGED_A_DAY - sum(not x.fired for x in given), 0), room)
        unflagged = list(islice(self._unflagged(), unflagged_room))
        return [
            *(Drawn(x.detector, x.turn, x.fired, x.judgement) for x in given),
            *islice(self._hits_to_label(), room - len(unflagged)),
            *unflagged,
        ]

    def _hits_to_label(self) -> Iterator[Drawn]:
        asked = set()
        for name in self.versions:
            for turn in self.needed(name):
                asked.add((name, turn))
                if (self._twins.get(name), turn) not in asked:
                    yield Drawn(name, turn, True)

    def _unflagged(self) -> Iterator[Drawn]:
        """One turn a detector where it did not fire, so that misses are seen too."""
        last = self.db.execute("SELECT max(n) FROM turn_view").fetchone()[0] or 0
        since = clock.midnight()
        for detector in self.versions:
            if detector.startswith(by_model("")):
                continue  # it has not read every turn, so its silence need not be a miss
            given = self.of(detector)
            asked = [x for x in given if not x.fired]
            if len(asked) >= UNFLAGGED_A_DETECTOR or any(x.at >= since for x in asked):
                continue
            if self.precision(detector).validated:
                continue
            start = Random(f"{detector} {clock.today()}").randint(0, last)
            for where in ("n >= ?", "n < ?"):
                rows = self.db.execute(
                    f"SELECT id FROM turn_view t WHERE {where} AND prose != ''"
                    f" AND {_COULD_HAVE_FIRED.get(detector, _ANSWERED)} AND NOT EXISTS"
                    " (SELECT 1 FROM hits WHERE turn = t.id AND detector = ?) ORDER BY n LIMIT ?",
                    [start, detector, len(given) + 1],
                )
                if fresh := [turn for (turn,) in rows if all(x.turn != turn for x in given)]:
                    yield Drawn(detector, fresh[0], False)
                    break

    def answer(self, detector: str, turn: str, judgement: Judgement) -> Answer:
        """A label to record. A drawn hit counts, in whichever pane it is judged."""
        fired = self.fires(detector, turn)
        drawn = (
            any(x.turn == turn and x.drawn for x in self.of(detector))
            or (fired and turn in self.needed(detector))
            or (not fired and Drawn(detector, turn, False) in self._unflagged())
        )
        version = self.versions[detector]
        return label_answer(detector, turn, judgement, version=version, drawn=drawn, fired=fired)
