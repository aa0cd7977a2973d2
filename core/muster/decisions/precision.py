"""How far a detector can be trusted, from the person's labels on a random sample of its hits."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from math import sqrt

from muster.base.home import Home
from muster.decisions.record import Answer, answers_as

LABELS_NEEDED = 20
_Z = 1.96


class Judgement(StrEnum):
    REAL = "real"
    FALSE_ALARM = "false alarm"
    UNSURE = "unsure"


@dataclass(frozen=True, slots=True)
class Share:
    """So many of so many. A rate is never shown without its counts."""

    count: int
    of: int

    @property
    def rate(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sensible for few cases and near 0 or 1."""
        if not self.of:
            return 0.0, 1.0
        rate, pull = self.count / self.of, _Z**2 / self.of
        middle = (rate + pull / 2) / (1 + pull)
        reach = _Z * sqrt(rate * (1 - rate) / self.of + pull / (4 * self.of)) / (1 + pull)
        return max(middle - reach, 0.0), min(middle + reach, 1.0)

    def __str__(self) -> str:
        if not self.of:
            return "0 of 0"
        low, high = self.interval
        return f"{self.count:,} of {self.of:,}: {self.rate:.0%} ({low * 100:.0f}-{high:.0%})"


@dataclass(frozen=True, slots=True)
class Label:
    detector: str
    turn: str
    judgement: Judgement
    version: str
    """Of the detector when the label was given."""
    drawn: bool
    """Picked at random. A hit that the person chose to judge says nothing about the rest."""
    fired: bool
    at: datetime


def label_id(detector: str, turn: str) -> str:
    return f"{detector}:{turn}"


def label_answer(
    detector: str, turn: str, judgement: Judgement, *, version: str, drawn: bool, fired: bool
) -> Answer:
    detail = {"version": version, "drawn": drawn, "fired": fired}
    return Answer(
        "label", label_id(detector, turn), judgement, detail | {"turn": turn, "detector": detector}
    )


def labels(home: Home) -> list[Label]:
    """The one that stands for each hit."""
    return list(dict(answers_as(home, "label", _label)).values())


def _label(answer: Answer) -> tuple[str, Label]:
    detail = answer.detail
    return answer.item, Label(
        detail["detector"],
        detail["turn"],
        Judgement(answer.answer),
        detail["version"],
        detail["drawn"],
        detail["fired"],
        answer.at,
    )


@dataclass(frozen=True, slots=True)
class Precision:
    real: Share
    missed: Share
    """Of the drawn turns where it did not fire, those where it should have."""

    @property
    def validated(self) -> bool:
        return self.real.of >= LABELS_NEEDED

    @property
    def too_noisy(self) -> bool:
        return self.validated and self.real.count * 2 < self.real.of

    @property
    def brief(self) -> str:
        return f"{self.real.count / self.real.of:.0%} precise" if self.validated else "unvalidated"

    @property
    def in_words(self) -> str:
        """For a screen that has no room to explain `brief`."""
        return f"{self.real.count / self.real.of:.0%} right" if self.validated else "unmeasured"

    def __str__(self) -> str:
        if self.validated:
            return f"real in {self.real}"
        so_far = f"; real in {self.real}" if self.real.of else ""
        return f"unvalidated, {self.real.of} of {LABELS_NEEDED} labels{so_far}"


def precision(given: Iterable[Label], hits: Collection[str]) -> Precision:
    """From one detector's labels. `hits` are the labelled turns where it fires as it now stands."""
    sure = [label for label in given if label.drawn and label.judgement is not Judgement.UNSURE]
    on_hits = [label for label in sure if label.fired and label.turn in hits]
    on_others = [label for label in sure if not label.fired and label.turn not in hits]
    return Precision(_real(on_hits), _real(on_others))


def _real(given: list[Label]) -> Share:
    return Share(sum(label.judgement is Judgement.REAL for label in given), len(given))
