"""What a lesson is about, weighed so that the same scale holds in a ledger of one or a hundred."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from muster.ledger.entry import Lesson
from muster.ledger.matching.concepts import mentions, tokens

Profile = dict[str, float]
"""Terms, and situations with `@` before their name, each with its weight in the lesson."""

_TERSE, _USUAL = 1.5, 2.8  # lengths of profiles


@lru_cache(maxsize=1000)  # a form ranks the same entries after every keystroke
def profile(lesson: Lesson, weights: tuple[float, float, float]) -> Profile:
    """`weights` are for WHEN, DON'T and INSTEAD. What is mentioned often counts for more."""
    squares: Profile = defaultdict(float)
    for text, field in zip(lesson.fields.values(), weights, strict=True):
        for mention in mentions(tokens(text)):
            square = field * field * mention.weight
            squares[mention.term] += square * mention.weight
            for situation in mention.situations:
                squares[f"@{situation}"] += square / len(mention.situations)
    return {name: math.sqrt(square) for name, square in squares.items()}


def evened(one: Profile) -> Profile:
    """A wordy lesson has more ways to match by accident, and a plain one few to match at all."""
    scale = (_USUAL / max(length(one), _TERSE)) ** 0.6
    return {name: value * scale for name, value in one.items()}


def distinguished(profiles: Sequence[Profile]) -> list[Profile]:
    """Discount what many lessons share. Unlike inverse frequency, it leaves a lone lesson whole."""
    holders = Counter(name for one in profiles for name in one)
    return [
        {name: value * holders[name] ** -0.25 for name, value in one.items()} for one in profiles
    ]


def length(one: Profile) -> float:
    return math.sqrt(sum(value * value for value in one.values())) or 1.0
