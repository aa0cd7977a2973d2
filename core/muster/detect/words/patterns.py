"""RE2, whose time is linear whatever the pattern: one pattern, or many at once."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from muster.base.errors import MusterError
from muster.base.regexes import re2

_MEMORY, _MEMORY_IN_A_SET = 32 << 20, 768 << 10
"""For each pattern. RE2 fills what it is given with states, and a set has hundreds of patterns."""


def _options(memory: int = _MEMORY) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = memory
    return options


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode(errors="replace"), _options())


def check(pattern: str) -> None:
    """Refuse a person's pattern that RE2 cannot read, or that every text would match."""
    try:
        everything = _compiled(pattern).search(b"")
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise MusterError(
            f"the pattern is not valid: {cause}",
            hint="Put a backslash before ( [ * + ? to mean the character itself. "
            "RE2 has no look-around and no back-references.",
        ) from None
    if everything:
        raise MusterError("the pattern matches empty text", hint="Give it words to match.")


def find(pattern: str, text: str) -> tuple[int, int] | None:
    """Where the pattern first matches, in characters."""
    return _span(_compiled(pattern), text)


def _span(compiled: Any, text: str) -> tuple[int, int] | None:
    raw = text.encode(errors="replace")
    if not (match := compiled.search(raw)):
        return None
    start, end = match.span()
    if len(raw) != len(text):
        return len(raw[:start].decode(errors="ignore")), len(raw[:end].decode(errors="ignore"))
    return start, end


class PatternSet:
    """Many patterns, each run only on a text that has the words it needs.

    RE2 works those words out. One automaton for all the patterns would spend most of its time
    building a state for each combination of half-matched ones.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self._filter, options = re2.Filter(), _options(_MEMORY_IN_A_SET)
        for pattern in patterns:
            self._filter.Add(pattern.encode(), options)
        self._filter.Compile()

    def matching(self, text: str) -> list[int]:
        """The positions of the patterns that match, in order."""
        return self._filter.Match(text.encode()) or []

    def find(self, position: int, text: str) -> tuple[int, int] | None:
        return _span(self._filter.re(position), text)
