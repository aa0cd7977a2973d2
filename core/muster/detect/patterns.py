"""RE2, whose time is linear whatever the pattern: one pattern, or many in a single pass."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import re2

from muster.base.errors import MusterError

_MEMORY = 32 << 20
_LARGE = 90


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = _MEMORY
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
    raw = text.encode(errors="replace")
    if not (match := _compiled(pattern).search(raw)):
        return None
    start, end = match.span()
    if len(raw) != len(text):
        return len(raw[:start].decode(errors="ignore")), len(raw[:end].decode(errors="ignore"))
    return start, end


class PatternSet:
    """Numbered patterns. Several may share a number."""

    def __init__(self, patterns: Sequence[tuple[int, str]]) -> None:
        # RE2 builds a state for each combination of half-matched patterns. In a large set, those
        # that count from the start or across a gap multiply the others' states, so they go apart.
        groups: dict[str, list[tuple[int, str]]] = {}
        for number, pattern in patterns:
            shape = "start" if pattern[0] == "^" else "gap" if ".{" in pattern else ""
            groups.setdefault(shape if len(patterns) > _LARGE else "", []).append((number, pattern))
        self._sets = []
        for group in groups.values():
            compiled = re2.Set.SearchSet(_options())
            for _, pattern in group:
                compiled.Add(pattern)
            compiled.Compile()
            self._sets.append((compiled.Match, [number for number, _ in group]))

    def matching(self, texts: Sequence[str]) -> list[tuple[int, int]]:
        """The position of a text and the number of a pattern, for each match, in order."""
        raw = list(map(str.encode, texts))
        found = {
            (position, numbers[place])
            for match, numbers in self._sets
            for position, places in enumerate(map(match, raw))
            if places
            for place in places
        }
        return sorted(found)
