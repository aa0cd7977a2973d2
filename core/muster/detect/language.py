"""One language's cues, read from its file in `cues/`. docs/detectors.md describes the format."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from muster.detect.patterns import PatternSet, find
from muster.detect.sentences import Sentence, fold

FOLDER = Path(__file__).with_name("cues")
ENGLISH = "en"

_WORD_LIST = re.compile(r"<([a-z_]+)>")


class Cue(NamedTuple):
    reason: str
    weight: float
    pattern: str
    unless: str = ""
    place: str = ""
    """opening, closing, pasted (pasted text is read too), or empty for any of the writer's own."""
    kind: str = ""
    """For a claim, what sort of check would back it."""


class Match(NamedTuple):
    cue: Cue
    sentence: Sentence

    def span(self) -> tuple[int, int]:
        text = self.sentence.text
        start, end = find(self.cue.pattern, text) or (0, len(text))
        words = text[start:end]
        start += len(words) - len(words.lstrip(" ,:-|("))
        return self.sentence.start + start, self.sentence.start + max(end, start + 1)


class Rules:
    """One detector in one language."""

    def __init__(self, table: dict[str, Any], words: dict[str, str]) -> None:
        def pattern(source: dict[str, Any], key: str) -> str:
            return _expanded("|".join(source.get(key, ())), words)

        self._cues = [
            Cue(
                cue["reason"],
                cue["weight"],
                pattern(cue, "match"),
                pattern(cue, "unless"),
                cue.get("place", ""),
                cue.get("kind", ""),
            )
            for cue in table["cues"]
        ]
        self._unless = pattern(table, "unless")
        self._not_after = pattern(table, "not_after")
        self._not_under = pattern(table, "not_under")

    @cached_property
    def _set(self) -> PatternSet:
        return PatternSet([cue.pattern for cue in self._cues])

    def matches(self, sentences: list[Sentence]) -> Iterator[Match]:
        for number, sentence in enumerate(sentences):
            for index in sorted(self._set.matching(sentence.text)):
                match = Match(self._cues[index], sentence)
                if _in_place(match, number, len(sentences)) and not self._cancelled(match):
                    yield match

    def _cancelled(self, match: Match) -> bool:
        cue, sentence = match
        if _holds(cue.unless, sentence.text):
            return True
        if cue.weight < 0 or cue.place == "pasted":
            return False
        if _holds(self._unless, sentence.text) or _holds(self._not_under, sentence.lead):
            return True
        return _holds(self._not_after, sentence.text[: match.span()[0] - sentence.start])


def _holds(pattern: str, text: str) -> bool:
    return bool(pattern and text and find(pattern, text))


def _in_place(match: Match, number: int, total: int) -> bool:
    if match.sentence.pasted:
        return match.cue.place == "pasted"
    if match.cue.place == "opening":
        return number == 0
    return match.cue.place != "closing" or number >= total - 3


def _expanded(pattern: str, words: dict[str, str]) -> str:
    def word_list(name: re.Match[str]) -> str:
        return f"(?:{'|'.join(words[name[1]].split()).replace('_', ' ')})"

    while _WORD_LIST.search(pattern):
        pattern = _WORD_LIST.sub(word_list, pattern)
    # Blanked Markdown marks leave runs of spaces.
    return re.sub(r"\[\^?\]?[^\]]*\]|\\.| [?*+]?", _widened, _as_read(pattern))


def _as_read(pattern: str) -> str:
    """Folded as the text is, so that cues can be spelt properly. `\\W` and its like keep their case."""
    return pattern if pattern.isascii() else re.sub(r"[^\x00-\x7f]+", lambda run: fold(run[0]), pattern)


def _widened(piece: re.Match[str]) -> str:
    return {" ": " +", " ?": " *"}.get(piece[0], piece[0])


@cache
def _file(code: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{code}.toml").read_text(encoding="utf-8"))


@cache
def rules(code: str, detector: str) -> Rules:
    return Rules(_file(code)[detector], _file(code).get("words", {}))


@cache
def codes() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def _others() -> tuple[list[str], PatternSet]:
    others = [code for code in codes() if code != ENGLISH]
    return others, PatternSet([_expanded("|".join(_file(code)["signs"]), {}) for code in others])


def languages_of(text: str) -> list[str]:
    """English, which turns up inside every language, and any other that shows in the text."""
    others, signs = _others()
    return [ENGLISH, *(others[index] for index in sorted(signs.matching(fold(text[:2000]))))]


def source(detector: str) -> str:
    """Everything in the files that bears on one detector, for its version."""
    return repr([[_file(code).get(key) for key in ("signs", "words", detector)] for code in codes()])
