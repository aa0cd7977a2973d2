"""Whether a request is the occasion that a clause's WHEN describes.

Words that a request shares with the rest of a clause only rank it: "run the tests afterwards"
does not make every task with tests a merge conflict.
"""

from collections.abc import Sequence
from functools import lru_cache

from muster.ledger.matching.concepts import Mention, mentions, tokens

_SETTING_STARTS = frozenset(("on", "of", "in", "around", "to", "for", "with", "by", "from", "that"))
_SETTING = 0.5
"""The weight of "on a PR" in "addressing review comments on a PR"."""
_TELLING = 0.5
_RELATED = 0.8
_UNKNOWN_WORD = 0.6


@lru_cache(maxsize=1000)
def occasion(when: str) -> tuple[Mention, ...]:
    """Its telling words, each with its weight. A word inside a known phrase is not one."""
    found = tokens(when)
    every = mentions(found)
    inside = {word for one in every if " " in one.term for word in one.term.split()}
    heads = (mentions(found[:at]) for at, word in enumerate(found) if word in _SETTING_STARTS)
    head = next((said for said in heads if any(one.situations for one in said)), every)
    main = {word for one in head for word in one.term.split()}
    return tuple(
        one._replace(weight=one.weight * (1 if one.term.split()[0] in main else _SETTING))
        for one in every
        if (one.weight >= _TELLING or not one.term.isascii())
        and (one.term not in inside or one.weight == 1 and len(one.situations) < 2)
    )


def support(when: str, window: Sequence[Mention]) -> float:
    """About 1 for one term of the trade that the WHEN uses too."""
    parts: dict[str, list[float]] = {}
    for said in window:
        value, part = max((_speaks_to(one, said) for one in occasion(when)), default=(0.0, ""))
        if value:
            parts.setdefault(part, []).append(value)
    return sum(
        value * 0.6**rank
        for values in parts.values()
        for rank, value in enumerate(sorted(values, reverse=True))
    )


def _speaks_to(wanted: Mention, said: Mention) -> tuple[float, str]:
    part = wanted.situations[0] if wanted.situations else wanted.term
    if said.term == wanted.term:
        sure = 1.0 if wanted.situations else _UNKNOWN_WORD
        return sure * (wanted.weight * said.weight) ** 0.75, part
    if set(said.situations).isdisjoint(wanted.situations):
        return 0.0, part
    senses = len(said.situations) * len(wanted.situations)
    return _RELATED * wanted.weight**0.75 * said.weight**2 / senses**0.25, part
