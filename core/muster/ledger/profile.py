"""What a lesson is about, weighed so that the same scale holds in a ledger of one or a hundred."""

import math
from collections import Counter
from collections.abc import Sequence

from muster.base.words import words
from muster.ledger.concepts import Features, features
from muster.ledger.entry import Lesson


def profile(lesson: Lesson, weights: tuple[float, float, float]) -> Features:
    """`weights` are for WHEN, DON'T and INSTEAD. What several fields mention counts for more."""
    squares: Features = {}
    for text, weight in zip(lesson.fields.values(), weights, strict=True):
        for name, value in features(words(text)).items():
            squares[name] = squares.get(name, 0.0) + (weight * value) ** 2
    return {name: math.sqrt(square) for name, square in squares.items()}


def distinguished(profiles: Sequence[Features]) -> list[Features]:
    """Discount what many lessons share. Unlike inverse frequency, it leaves a lone lesson whole."""
    holders = Counter(name for one in profiles for name in one)
    return [
        {name: value * holders[name] ** -0.25 for name, value in one.items()} for one in profiles
    ]


def length(one: Features) -> float:
    return math.sqrt(sum(value * value for value in one.values())) or 1.0
