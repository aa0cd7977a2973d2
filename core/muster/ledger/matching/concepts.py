"""A text as the words it uses and the situations those words point to (see concepts.txt)."""

import os
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from muster.base.words import STOP_WORDS, is_cjk, stem, words

_COMMON, _EVERYDAY, _UNKNOWN, _JARGON = 0.15, 0.55, 0.8, 1.0
_CJK_PAIR = 0.4  # half of all overlapping pairs straddle two words
_LONGEST_PHRASE = 5
_PLAIN = {"everyday": _EVERYDAY, "common": _COMMON, "idioms": _UNKNOWN}  # the first listed counts

# What people paste instead of naming it.
_SIGNS = {
    "money": r"[$€£¥]\d",
    "exception": r"[a-z](?:Error|Exception)\b",
    "conflict": r"<{7}",
    "credential": r"\b(?:sk[-_]|gh[po]_|AKIA|xox[bp]-)",
    "checklist": r"\b2[.)] [^\n]{1,80}\s3[.)] ",
    "slow": r"\btak(?:es|ing) (?:[\w.]{1,12} ){1,3}(?:seconds|secs|minutes|mins|hours)\b",
    "upgrade": r"\d\.[\dx]{1,3} (?:to|->|→) v?\d",
    "endpoint": r"\b(?:GET|POST|PUT|PATCH|DELETE) /",
    "flag": r" --[a-z][a-z-]{2,30}",
    "thousands": r"\d(?:\dk|,\d{3})\b",
    "huge": r"\d ?[GT]B\b",
    "clock": r"\d ?[ap]m\b",
}
# The empty group comes last, so that `re` can pass over a sign at its first character.
_SIGN = "|".join(f"{sign}(?P<{word}>)" for word, sign in _SIGNS.items())


class Mention(NamedTuple):
    """A word or a known phrase, as stems."""

    term: str
    weight: float
    """How much it says about a task: 0 to 1."""
    situations: Sequence[str] = ()


class _Vocabulary(NamedTuple):
    listed: list[str]
    """Sorted, each as a phrase, a space and the name of its entry."""
    exact: frozenset[str]


@cache
def _vocabulary() -> _Vocabulary:
    # Not importlib.resources, which takes longer to import than this takes to run.
    with open(os.path.join(os.path.dirname(__file__), "concepts.txt"), encoding="utf-8") as file:
        lines = [line.partition(":") for line in file.read().replace("\n ", " ").split("\n")]
    entries = {name: phrases.split() for name, _, phrases in lines if not name.startswith("#")}
    exact = frozenset(entries.pop("exact"))
    listed = [f"{phrase} {name}" for name, phrases in entries.items() for phrase in phrases]
    return _Vocabulary(sorted(listed), exact)


@lru_cache(maxsize=20_000)
def _term(word: str) -> str:
    return word if word in _vocabulary().exact else stem(word)


@lru_cache(maxsize=20_000)
def _starting_with(first: str) -> dict[str, Mention]:
    """The known terms that begin with this one. Stemming them all would slow every hook."""
    if len(first) < 3 and first.isascii():  # too short to be a stem, so only the word itself
        low, high = first, f"{first}."
    else:
        low = first.removesuffix("y")  # "retry" is also the stem of "retried"
        high = f"{low}\uffff"
    listed, entries = _vocabulary().listed, defaultdict(set)
    for line in listed[bisect(listed, low) : bisect(listed, high)]:
        phrase, _, name = line.partition(" ")
        parts = _split(phrase)
        if _term(parts[0]) == first:
            entries[" ".join(map(_term, parts))].add(name)
    return {term: _mention(term, names) for term, names in entries.items()}


def _mention(term: str, entries: set[str]) -> Mention:
    for name, weight in _PLAIN.items():
        if name in entries:
            return Mention(term, weight, sorted(entries.difference(_PLAIN)))
    return Mention(term, _JARGON, sorted(entries))


def _split(phrase: str) -> list[str]:
    """What `words` would give for a phrase of the vocabulary, at a fraction of the cost."""
    if phrase.isascii():
        return phrase.split("-")
    return [phrase[at : at + 2] for at in range(len(phrase) - 1)]


def tokens(text: str) -> list[str]:
    """The text's words, and a word for each telltale sign such as a price or a traceback."""
    return words(re.sub(_SIGN, lambda sign: f"{sign[0]} {sign.lastgroup} ", text))


def mentions(found: Sequence[str]) -> list[Mention]:
    """Each distinct word and known phrase among these tokens."""
    terms = [_term(token) for token in found]
    said: dict[str, Mention] = {}
    phrase_end = idiom_end = 0
    for at, term in enumerate(terms):
        known = _starting_with(term)
        longest = 1 if known.keys() <= {term} else _LONGEST_PHRASE
        for end in range(at + 2, min(at + longest, len(terms)) + 1):
            if phrase := known.get(" ".join(terms[at:end])):
                said[phrase.term] = phrase
                phrase_end = max(phrase_end, end)
                if not phrase.situations:
                    idiom_end = max(idiom_end, end)
        if found[at] in STOP_WORDS or len(term) == 1:
            continue
        word = known.get(term) or Mention(term, _unknown_weight(term))
        # The "log" of "log in" is not about logging, but the "prod" of "to prod" keeps its sense.
        if at < (idiom_end if word.weight == _JARGON else phrase_end):
            said.setdefault(term, Mention(term, word.weight / 2))
        else:
            said[term] = word
    return list(said.values())


def _unknown_weight(word: str) -> float:
    if word.isdigit():
        return _COMMON
    return _CJK_PAIR if is_cjk(word) else _UNKNOWN


def jargon(found: Sequence[str]) -> list[str]:
    """The terms of the trade among these tokens: known words, which give nothing away."""
    terms = {_term(token): token for token in found if token not in STOP_WORDS}
    return [
        token
        for term, token in terms.items()
        if (known := _starting_with(term).get(term)) and known.weight == _JARGON
    ]
