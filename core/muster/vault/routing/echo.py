"""The proof: does a line that was added to a note carry a fact that left the inbox?"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from muster.base.words import overlap
from muster.vault.dates import undated
from muster.vault.note import Note, NoteLine

THRESHOLD = 0.5
"""The share of a fact's words that a reworded line must keep."""

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_NEGATION = re.compile(
    r"(?i)\b(?:not?|never|none|nor|neither|nothing|nobody|without|cannot)\b|n['’]t\b|[不没未无無]|ない"
)


@dataclass(frozen=True, slots=True)
class Added:
    file: str
    line: NoteLine


def added_lines(before: Note, after: Note) -> list[Added]:
    """The lines of `after` that `before` lacks. A line that only moved is not one."""
    old = Counter(line.text for line in before.body())
    added = []
    for line in after.body():
        old[line.text] -= 1
        if old[line.text] < 0:
            added.append(Added(after.file, line))
    return added


def difference(fact: str, line: NoteLine) -> str:
    """Why this line does not carry the fact; empty when it does."""
    fact = undated(fact)
    if fact in (undated(line.text), undated(line.fact)):
        return ""
    said = undated(line.fact)
    if (kept := overlap(fact, said)) < THRESHOLD:
        return f"only {kept:.0%} of its words are there"
    if not set(_NUMBER.findall(fact)) <= set(_NUMBER.findall(said)):
        return "a number changed"
    if len(_NEGATION.findall(fact)) != len(_NEGATION.findall(said)):
        return "a negation changed"
    return ""


def closest(fact: str, added: Iterable[Added]) -> Added | None:
    """The line that carries the fact, or else the one that comes nearest."""
    near = [(kept, one) for one in added if (kept := overlap(fact, one.line.text))]
    near.sort(key=lambda pair: (bool(difference(fact, pair[1].line)), -pair[0]))
    return near[0][1] if near else None
