"""How one question fared, and how a run of them did."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from muster.golden.questions import Tier

CODE = "code"
"""The grader when no model answers."""


class Grade(StrEnum):
    PASS = "pass"
    MISS = "miss"
    EXPIRED = "expired"
    UNGRADED = "ungraded"
    """The model gave no usable reply: that says nothing about the vault."""


class Cause(StrEnum):
    UNREACHABLE = "unreachable"
    """The fact is in the vault, but this tier cannot reach it."""
    NOWHERE = "nowhere"
    """The question or the note is out of date."""
    RETURNED = "returned"
    """A note gives the answer that was replaced."""


@dataclass(frozen=True, slots=True)
class QuestionResult:
    id: str
    key: str
    question: str
    tier: Tier
    grade: Grade
    cause: Cause | None = None
    why: str = ""
    file: str = ""
    """With `line`: where the answer is or, when it is nowhere, the best place to look."""
    line: int = 0
    retrieved: tuple[str, ...] = ()
    said: str | None = None
    """The model's answer."""


@dataclass(frozen=True, slots=True)
class EvalScore:
    passed: int
    missed: int
    expired: int
    ungraded: int

    @classmethod
    def of(cls, grades: Iterable[Grade]) -> "EvalScore":
        counts = Counter(grades)
        return cls(*(counts[grade] for grade in Grade))

    @property
    def total(self) -> int:
        return self.passed + self.missed

    def __str__(self) -> str:
        return f"{self.passed}/{self.total}" if self.total else "-"
