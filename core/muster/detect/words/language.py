"""One language's signals, read from `signals/`, whose README describes the format."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from muster.detect.words.patterns import PatternSet, find
from muster.detect.words.sentences import Sentence, fold

FOLDER = Path(__file__).parents[1] / "signals"
ENGLISH = "en"

_WORD_LIST = re.compile(r"<([a-z_]+)>")
_SPACE = re.compile(r"\[\^?\]?[^\]]*\]|\\.| [?*+]?")
"""Classes and escapes are matched too, so that a space inside one is left alone."""
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class Signal(NamedTuple):
    reason: str
    weight: float
    unless: str = ""
    place: str = ""
    """opening (the first sentence only), pasted (pasted text too), or empty."""
    kind: str = ""
    """For a claim, what sort of check would back it."""


class SignalMatch(NamedTuple):
    signal: Signal
    sentence: Sentence
    within: tuple[int, int]
    """Where in the sentence."""

    def span(self) -> tuple[int, int]:
        """Where in the message, less the punctuation that led up to the words."""
        start, end = self.within
        words = self.sentence.text[start:end]
        start += len(words) - len(words.lstrip(" ,:-|("))
        end -= len(words) - len(words.rstrip())
        return self.sentence.start + start, self.sentence.start + max(end, start + 1)


class Rules:
    """One detector in one language."""

    def __init__(self, table: dict[str, Any], code: str) -> None:
        def pattern(source: dict[str, Any], key: str) -> str:
            return _expanded("|".join(source.get(key, ())), code)

        self.patterns: list[str] = []
        self.signals: list[Signal] = []
        """The signal that each pattern belongs to."""
        for entry in table["signals"]:
            place, kind = entry.get("place", ""), entry.get("kind", "")
            signal = Signal(entry["reason"], entry["weight"], pattern(entry, "unless"), place, kind)
            self.patterns += [_expanded(one, code) for one in entry["match"]]
            self.signals += [signal] * len(entry["match"])
        self._set = PatternSet(self.patterns)
        self._reads_pasted = any(signal.place == "pasted" for signal in self.signals)
        self.unless = pattern(table, "unless")
        self.not_after = pattern(table, "not_after")
        self.not_under = pattern(table, "not_under")

    def matches(self, sentences: list[Sentence]) -> Iterator[SignalMatch]:
        """Each signal's first match in each sentence."""
        for position, sentence in enumerate(sentences):
            if sentence.pasted and not self._reads_pasted:
                continue
            if numbers := self._set.matching(sentence.text):
                yield from self._standing(numbers, sentence, position)

    def _standing(
        self, numbers: list[int], sentence: Sentence, position: int
    ) -> Iterator[SignalMatch]:
        for signal, own in groupby(numbers, self.signals.__getitem__):
            if _in_place(signal, sentence, position) and not _holds(signal.unless, sentence.text):
                match = SignalMatch(signal, sentence, self._first(own, sentence.text))
                if not self._cancelled(match):
                    yield match

    def _first(self, numbers: Iterable[int], text: str) -> tuple[int, int]:
        spans = (self._set.find(number, text) for number in numbers)
        return min(filter(None, spans), key=lambda span: span[0])

    def _cancelled(self, match: SignalMatch) -> bool:
        signal, sentence, _ = match
        if signal.weight < 0 or signal.place == "pasted":
            return False
        if _holds(self.unless, sentence.text) or _holds(self.not_under, sentence.lead):
            return True
        return _holds(self.not_after, sentence.text[: match.span()[0] - sentence.start])


def _holds(pattern: str, text: str) -> bool:
    return bool(pattern and text and find(pattern, text))


def _in_place(signal: Signal, sentence: Sentence, position: int) -> bool:
    if sentence.pasted:
        return signal.place == "pasted"
    return position == 0 or signal.place != "opening"


def _expanded(pattern: str, code: str) -> str:
    widened = _SPACE.sub(_widened, _as_read(pattern))  # blanked Markdown marks leave runs of spaces
    return _WORD_LIST.sub(lambda name: _word_list(name[1], code), widened)


@cache
def _word_list(name: str, code: str) -> str:
    return _expanded(f"(?:{'|'.join(_part(code, 'words')[name].split()).replace('_', ' ')})", code)


def _as_read(pattern: str) -> str:
    """Folded as the text is, so that signals can be spelt with their accents and apostrophes."""
    return pattern if pattern.isascii() else _NOT_ASCII.sub(lambda run: fold(run[0]), pattern)


def _widened(piece: re.Match[str]) -> str:
    return {" ": " +", " ?": " *"}.get(piece[0], piece[0])


@cache
def _parsed(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _part(code: str, name: str) -> Any:
    """A language's `signs`, its `words` or a detector's table. English has a file for each."""
    path = FOLDER / code / f"{name}.toml" if code == ENGLISH else FOLDER / f"{code}.toml"
    return _parsed(path).get(name) if path.exists() else None


def _signs(code: str) -> str:
    """They stand before the first table. Parsing the rest would slow every stop hook."""
    head = (FOLDER / f"{code}.toml").read_text(encoding="utf-8").partition("\n[")[0]
    return _expanded("|".join(tomllib.loads(head)["signs"]), code)


@cache
def rules(code: str, detector: str) -> Rules:
    return Rules(_part(code, detector), code)


@cache
def codes() -> list[str]:
    return sorted([ENGLISH, *(path.stem for path in FOLDER.glob("*.toml"))])


@cache
def _others() -> tuple[list[str], PatternSet]:
    others = [code for code in codes() if code != ENGLISH]
    return others, PatternSet(map(_signs, others))


def languages_of(text: str) -> list[str]:
    """English, which turns up inside every language, and any other that shows in the text."""
    others, signs = _others()
    return [ENGLISH, *(others[number] for number in signs.matching(fold(text[:2000])))]


def source(detector: str) -> str:
    """Everything in the files that bears on one detector, for its version."""
    return ascii([_part(code, name) for code in codes() for name in ("signs", "words", detector)])
