"""A text as the words it uses and the situations those words point to (see concepts.txt)."""

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from muster.base.words import STOP_WORDS, is_cjk, stem, words

Features = dict[str, float]
"""Stems, and situations with `@` before their name, each with how much it says: 0 to 1."""

_COMMON = 0.2
_CJK_PAIR = 0.5  # half of all overlapping pairs straddle two words
_LONGEST_PHRASE = 4


@dataclass(frozen=True, slots=True)
class _Vocabulary:
    situations: dict[str, list[str]]
    """For each stem or phrase of stems."""
    common: frozenset[str]


@cache
def _vocabulary() -> _Vocabulary:
    # Not importlib.resources, which takes longer to import than this takes to run.
    with open(os.path.join(os.path.dirname(__file__), "concepts.txt"), encoding="utf-8") as file:
        text = file.read()
    situations, common = defaultdict(list), set()
    for line in text.replace("\n ", " ").split("\n"):
        name, _, listed = line.partition(":")
        if name.startswith("#"):
            continue
        phrases = {" ".join(map(stem, _split(phrase))) for phrase in listed.split()}
        if name == "common":
            common = phrases
            continue
        for phrase in phrases:
            situations[phrase].append(f"@{name}")
    return _Vocabulary(dict(situations), frozenset(common))


def _split(phrase: str) -> list[str]:
    """What `words` would give for a phrase of the vocabulary, at a fraction of the cost."""
    if phrase.isascii():
        return phrase.split("-")
    return [phrase[at : at + 2] for at in range(len(phrase) - 1)]


def features(tokens: list[str]) -> Features:
    """`tokens` come from `words`. A word with several senses counts for less in each."""
    vocabulary, stems = _vocabulary(), [stem(token) for token in tokens]
    found: Features = {}
    pointers: dict[str, dict[str, float]] = defaultdict(dict)
    for at, token in enumerate(tokens):
        if token not in STOP_WORDS and len(token) > 1:
            found[stems[at]] = _weight(stems[at], vocabulary)
        for end in range(at + 1, min(at + _LONGEST_PHRASE, len(stems)) + 1):
            phrase = " ".join(stems[at:end])
            for name in (senses := vocabulary.situations.get(phrase, ())):
                pointers[name][phrase] = len(senses) ** -0.5
    for name, weights in pointers.items():
        # One word is a hint; a second one for the same situation makes it likely.
        doubt = 1.0
        for weight in weights.values():
            doubt *= 1 - 0.7 * weight
        found[name] = 1 - doubt
    return found


def _weight(word: str, vocabulary: _Vocabulary) -> float:
    if word in vocabulary.common or word.isdigit():
        return _COMMON
    return _CJK_PAIR if is_cjk(word) and word not in vocabulary.situations else 1.0


def trade_words(text: str) -> list[str]:
    """The words of a text that the vocabulary knows: they say what it is about, and no more."""
    vocabulary = _vocabulary()
    known = {
        stem(word): word
        for word in words(text)
        if stem(word) in vocabulary.situations and stem(word) not in vocabulary.common
    }
    return sorted(known.values(), key=lambda word: len(vocabulary.situations[stem(word)]))
