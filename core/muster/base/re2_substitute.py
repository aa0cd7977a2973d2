"""The part of RE2's interface that Muster uses, with the same names, on the `regex` library.

That library backtracks, so each pattern has an allowance of time, which grows with the text that
it has searched. One that runs out is an error, never a wrong answer.
"""

import time
from collections.abc import Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import regex

from muster.base.errors import MusterError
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

    def __init__(self, match: Any, text: str | bytes) -> None:
        self._match, self._text = match, text

    def span(self, group: int | str = 0) -> tuple[int, int]:
        return self.start(group), self.end(group)

    def start(self, group: int | str = 0) -> int:
        return self._offset(self._match.start(group))

    def end(self, group: int | str = 0) -> int:
        return self._offset(self._match.end(group))

    def _offset(self, at: int) -> int:
        if at < 0 or len(self._text) == len(self._match.string):
            return at
        return len(self._match.string[:at].encode(errors="surrogateescape"))


class _Timed:
    def __init__(self, pattern: str | bytes, options: object = None) -> None:
        self._written, self._allowance = _decoded(pattern), FIRST_SECONDS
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
            at = match.end() + (not match[0])

    def _search(self, text: str, at: int) -> Any:
        began, left = time.thread_time(), max(self._allowance, 0)
        try:
            match = self._compiled.search(text, at, timeout=left + _earned(len(text) - at))
        except TimeoutError:
            self._allowance = FIRST_SECONDS
            raise MusterError(
                f"the pattern “{self._written[:80]}” takes too long without RE2",
                hint="Take out any repeat inside a repeat, such as (a+)+, or install google-re2.",
            ) from None
        searched = (match.end() if match else len(text)) - at
        self._allowance = left + _earned(searched) - (time.thread_time() - began)
        return match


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
