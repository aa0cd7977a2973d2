"""The part of RE2's interface that Muster uses, with the same names, on the `regex` library.

That library backtracks, so each pattern has an allowance of time, which grows with the text that
it has searched. One that runs out is searched in steps from then on, in linear time.
"""

import time
from collections.abc import Iterator
from functools import lru_cache
from types import SimpleNamespace

import regex

from muster.base.re2_in_steps import SteppedPattern
from muster.base.re2_syntax import translated

FIRST_SECONDS = 2.0
SECONDS_A_CHARACTER = 20e-6

Options = SimpleNamespace
escape = regex.escape


class error(Exception):
    """As in RE2, its argument is the cause, in bytes."""


@lru_cache(maxsize=1)
def _decoded(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode(errors="surrogateescape")


class _Found:
    """A match. Its offsets count bytes when the text was bytes."""

    def __init__(self, span: tuple[int, int], text: str | bytes) -> None:
        self._span, self._text, self._whole = span, text, _decoded(text)

    def span(self) -> tuple[int, int]:
        return self.start(), self.end()

    def start(self) -> int:
        return self._offset(self._span[0])

    def end(self) -> int:
        return self._offset(self._span[1])

    def _offset(self, at: int) -> int:
        if len(self._text) == len(self._whole):
            return at
        return len(self._whole[:at].encode(errors="surrogateescape"))


class _Timed:
    def __init__(self, pattern: str | bytes, options: object = None) -> None:
        self._written, self._allowance = _decoded(pattern), FIRST_SECONDS
        self._stepped: SteppedPattern | None = None
        try:
            self._compiled = regex.compile(translated(self._written))
        except (ValueError, RecursionError, regex.error) as cause:
            raise error(str(getattr(cause, "msg", cause)).encode(errors="replace")) from None

    def search(self, text: str | bytes, pos: int = 0) -> _Found | None:
        whole = _decoded(text)
        match = self._search(whole, pos if len(whole) == len(text) else len(_decoded(text[:pos])))
        return _Found(match, text) if match else None

    def finditer(self, text: str | bytes) -> Iterator[_Found]:
        whole, at = _decoded(text), 0
        while at <= len(whole) and (match := self._search(whole, at)):
            yield _Found(match, text)
            at = match[1] + (match[0] == match[1])

    def _search(self, text: str, at: int) -> tuple[int, int] | None:
        if self._stepped:
            return self._stepped.search(text, at)
        began, left = time.thread_time(), max(self._allowance, 0)
        try:
            match = self._compiled.search(text, at, timeout=left + _earned(len(text) - at))
        except TimeoutError:
            self._stepped = SteppedPattern(self._written)
            return self._stepped.search(text, at)
        searched = (match.end() if match else len(text)) - at
        self._allowance = left + _earned(searched) - (time.thread_time() - began)
        return match.span() if match else None


def _earned(characters: int) -> float:
    return (characters + 10) * SECONDS_A_CHARACTER


compile = _Timed


class Set:
    def __init__(self) -> None:
        self._patterns: list[_Timed] = []

    @classmethod
    def SearchSet(cls, options: object = None) -> "Set":
        return cls()

    def Add(self, pattern: str | bytes, options: object = None) -> int:
        self._patterns.append(_Timed(pattern))
        return len(self._patterns) - 1

    def Compile(self) -> None:
        """Each pattern was compiled when it was added."""

    def Match(self, text: str | bytes) -> list[int] | None:
        return [at for at, pattern in enumerate(self._patterns) if pattern.search(text)] or None

    def re(self, position: int) -> _Timed:
        return self._patterns[position]


Filter = Set
