"""A text as the words it uses and the situations those words point to (see concepts.txt)."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from muster.base.words import STOP_WORDS, is_cjk, stem, words

_COMMON, _EVERYDAY, _UNKNOWN, _JARGON = 0.15, 0.55, 0.8, 1.0
_CJK_PAIR = 0.4  # half of all overlapping pairs straddle two words
_LONGEST_PHRASE = 5

# What people paste instead of naming it.
_SIGNS = {
    "money": r"[$€£¥]\d",
    "exception": r"[a-z](?:Error|Exception)\b",
    "conflict": r"<{7}",
    "credential": r"\b(?:sk[-_]|gh[po]_|AKIA|xox[bp]-)",
    "checklist": r"\b2[.)] [^\n]{1,80}\s3[.)] ",
    "slow": r"\btak(?:es|ing) (?:[\w.]{1,12} ){1,3}(?:seconds|secs|minutes|mins|hours)\b",
    "upgrade": r"\d\.[\dx]{1,3} (?:to|->|→) v?\d",
}
_SIGN = "|".join(f"(?P<{word}>{sign})" for word, sign in _SIGNS.items())


class Mention(NamedTuple):
    """A word or a known phrase, as stems."""

    term: str
    weight: float
    """How much it says about a task: 0 to 1."""
    situations: Sequence[str] = ()


class _Vocabulary(NamedTuple):
    situations: dict[str, list[str]]
    weights: dict[str, float]


@cache
def _vocabulary() -> _Vocabulary:
    # Not importlib.resources, which takes longer to import than this takes to run.
    with open(os.path.join(os.path.dirname(__file__), "concepts.txt"), encoding="utf-8") as file:
        text = file.read()
    plain = {"common": _COMMON, "everyday": _EVERYDAY, "idioms": _UNKNOWN}
    situations, weights = defaultdict(list), dict[str, float]()
    for line in text.replace("\n ", " ").split("\n"):
        name, _, listed = line.partition(":")
        if name.startswith("#"):
            continue
        for term in {" ".join(map(stem, _split(phrase))) for phrase in listed.split()}:
            if name == "everyday" or term not in weights:
                weights[term] = plain.get(name, _JARGON)
            if name not in plain:
                situations[term].append(name)
    return _Vocabulary(dict(situations), weights)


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
    vocabulary, stems = _vocabulary(), [stem(token) for token in found]
    said: dict[str, Mention] = {}
    covered = 0
    for at, token in enumerate(found):
        for end in range(at + 2, min(at + _LONGEST_PHRASE, len(stems)) + 1):
            if weight := vocabulary.weights.get(term := " ".join(stems[at:end])):
                said[term] = Mention(term, weight, vocabulary.situations.get(term, ()))
                covered = max(covered, end)
        if token in STOP_WORDS or len(token) == 1:
            continue
        term = stems[at]
        weight = vocabulary.weights.get(term) or _unknown_weight(term)
        if at < covered:  # the "log" of "log in" is not about logging
            said.setdefault(term, Mention(term, weight / 2))
        else:
            said[term] = Mention(term, weight, vocabulary.situations.get(term, ()))
    return list(said.values())


def _unknown_weight(word: str) -> float:
    if word.isdigit():
        return _COMMON
    return _CJK_PAIR if is_cjk(word) else _UNKNOWN


def jargon(found: Sequence[str]) -> list[str]:
    """The terms of the trade among these tokens: known words, which give nothing away."""
    known = _vocabulary().weights
    terms = {stem(token): token for token in found if token not in STOP_WORDS}
    return [token for term, token in terms.items() if known.get(term) == _JARGON]
