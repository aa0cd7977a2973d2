"""An RE2 pattern searched a step at a time. It is slow, but no step is taken twice at one place."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import regex

from muster.base.re2_syntax import REPEAT, PatternPiece, pieces

_Choices = list[list[Any]]
"""Alternatives, each a sequence of atoms, of choices, and of pairs of one and its repeat."""


class SteppedPattern:
    def __init__(self, pattern: str) -> None:
        self._steps: list[tuple[Any, Any]] = [(None, None)]
        """Step 0 is the end. Any other is an atom and the step after it, or two steps to try."""
        self._first = self._added(_choices(iter(pieces(pattern))), 0)

    def search(self, text: str, begin: int) -> tuple[int, int] | None:
        tried: set[int] = set()
        for start in range(begin, len(text) + 1):
            waiting = [(self._first, start)]
            while waiting:
                step, at = waiting.pop()
                if not step:
                    return start, at
                first, then = self._steps[step]
                if not isinstance(first, int):
                    if found := first.match(text, at):
                        waiting.append((then, found.end()))
                elif (place := at * len(self._steps) + step) not in tried:
                    tried.add(place)
                    waiting += [(then, at), (first, at)]
        return None

    def _step(self, first: Any, then: int) -> int:
        self._steps.append((first, then))
        return len(self._steps) - 1

    def _added(self, part: Any, then: int) -> int:
        """The first of the steps that match this part and go on to `then`."""
        if isinstance(part, tuple):
            return self._repeated(part[0], part[1], then)
        if not isinstance(part, list):
            return self._step(part, then)
        start = None
        for sequence in reversed(part):
            step = then
            for one in reversed(sequence):
                step = self._added(one, step)
            start = step if start is None else self._step(step, start)
        return start or 0

    def _repeated(self, part: Any, repeat: str, then: int) -> int:
        read = REPEAT.fullmatch(repeat)
        assert read
        least, most = {"*": (0, ""), "+": (1, ""), "?": (0, "1")}.get(read[1]) or read.group(2, 3)
        order, step = -1 if read[4] else 1, then
        if most == "":
            step = self._step(0, 0)
            first, second = (self._added(part, step), then)[::order]
            self._steps[step] = first, second
        for _ in range(int(most or least) - int(least)):
            step = self._step(*(self._added(part, step), then)[::order])
        for _ in range(int(least)):
            step = self._added(part, step)
        return step


def _choices(rest: Iterator[PatternPiece]) -> _Choices:
    choices: _Choices = [[]]
    for text, kind, any_case in rest:
        if text == ")":
            break
        if text == "|":
            choices.append([])
        elif kind == "repeat":
            choices[-1].append((choices[-1].pop(), text))
        elif kind == "group":
            choices[-1].append(_choices(rest))
        elif kind == "atom":
            choices[-1].append(_atom(text, any_case))
    return choices


@cache
def _atom(text: str, any_case: bool) -> Any:
    return regex.compile(text, regex.IGNORECASE if any_case else 0)
