"""Whether a request is the occasion that a clause's WHEN describes.

Words that a request shares with the rest of a clause only rank it: "run the tests afterwards"
does not make every task with tests a merge conflict.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from muster.ledger.matching.concepts import Mention, mentions, tokens

_SETTING_STARTS = frozenset(("on", "of", "in", "around", "to", "for", "with", "by", "from", "that"))
_SETTING = 0.5
"""The weight of "on a PR" in "addressing review comments on a PR"."""
_HALF_SAID = 0.65
"""For a request that has only the CI, or only the failing, of "CI is failing"."""
_TELLING = 0.5
_TO_THE_POINT = 0.35
_RELATED = 0.8
_UNKNOWN_WORD = 0.6


@lru_cache(maxsize=1000)
def occasion(when: str) -> tuple[tuple[Mention, bool], ...]:
    """Its telling words, each with whether it is the matter itself and not just its setting."""
    found = tokens(when)
    every = mentions(found)
    inside = {word for one in every if " " in one.term for word in one.term.split()}
    heads = (mentions(found[:at]) for at, word in enumerate(found) if word in _SETTING_STARTS)
    head = next((said for said in heads if any(one.situations for one in said)), every)
    main = {name for one in head for name in (*one.term.split(), *one.situations)}
    return tuple(
        (one, not main.isdisjoint((one.term.split()[0], *one.situations)))
        for one in every
        if (one.weight >= _TELLING or not one.term.isascii())
        and (one.term not in inside or (one.weight == 1 and len(one.situations) < 2))
    )


def support(when: str, window: Sequence[Mention]) -> float:
    """About 1 for one term of the trade that the WHEN uses too."""
    parts: dict[str, list[float]] = {}
    to_the_point = False
    for said in window:
        best = 0.0, ""
        for wanted, is_main in occasion(when):
            value, part = _speaks_to(wanted, said)
            best = max(best, (value * (1 if is_main else _SETTING), part))
            to_the_point |= is_main and value >= _TO_THE_POINT
        if best[0]:
            parts.setdefault(best[1], []).append(best[0])
    needed = {_part(one) for one, is_main in occasion(when) if is_main and one.situations}
    half_said = len(needed) > 1 and len(parts) == 1 and not re.search(r"\bor\b|[,/或、]", when)
    total = sum(map(diminishing, parts.values())) if to_the_point else 0.0
    return total * (_HALF_SAID if half_said else 1)


def diminishing(values: list[float]) -> float:
    """Their sum, where three words for one thing say less than one word for each of three."""
    return sum(value * 0.6**rank for rank, value in enumerate(sorted(values, reverse=True)))


def _part(wanted: Mention) -> str:
    return wanted.situations[0] if wanted.situations else wanted.term


def _speaks_to(wanted: Mention, said: Mention) -> tuple[float, str]:
    part = _part(wanted)
    if said.term == wanted.term:
        sure = 1.0 if wanted.situations else _UNKNOWN_WORD
        return sure * (wanted.weight * said.weight) ** 0.75, part
    if set(said.situations).isdisjoint(wanted.situations):
        return 0.0, part
    senses = len(said.situations) * len(wanted.situations)
    return _RELATED * wanted.weight**0.75 * said.weight**2 / senses**0.25, part
