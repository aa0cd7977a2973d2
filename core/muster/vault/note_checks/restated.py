"""One fact with several homes: when it changes, all but one of them will be wrong."""

import re
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from hashlib import blake2s

from muster.base.text import count
from muster.base.words import STOP_WORDS, stem, words
from muster.vault.dates import undated
from muster.vault.markdown import LineRole
from muster.vault.note import Note
from muster.vault.note_checks.finding import LintFinding

FACT_TERMS = range(4, 30)

Fact = tuple[int, tuple[int, ...]]
"""A line that states something: its number, and a hash of each of its terms."""
Place = tuple[str, int]

_CLINE_NOTES = (
    "activeContext", "productContext", "progress", "projectbrief", "systemPatterns", "techContext"
)  # fmt: skip
_NOT_A_FACT = re.compile(r"\[\[[^\[\]]*\]\]|\]\([^()]*\)|<!--[^<>]*-->")
_NEGATIONS = {"no", "not", "t", "never"}
_IGNORED_WORDS = STOP_WORDS - _NEGATIONS
_DECISIVE = 1
"""The bit that marks a term which changes a fact when it is added: a negation or a number."""


def facts_of(note: Note) -> list[Fact]:
    """Journals and clippings repeat things by nature, so they give none. Memory must not."""
    if not (note.type or note.name in _CLINE_NOTES or (note.block and note.is_agent_memory)):
        return []
    facts, roles = [], note.roles
    for line in note.body():
        if roles[line.number - 1] is LineRole.PROSE and "[ ]" not in note.lines[line.number - 1]:
            text = undated(line.text if line.text[0].isalpha() else line.fact)
            said = set(words(_NOT_A_FACT.sub(" ", text))) - _IGNORED_WORDS
            if len(said) in FACT_TERMS:
                facts.append((line.number, tuple(set(map(_term, said)))))
    return facts


@lru_cache(maxsize=50_000)
def _term(word: str) -> int:
    # Wide enough that a sum of these names a line.
    digest = int.from_bytes(blake2s(stem(word).encode(), digest_size=7).digest())
    return digest | _DECISIVE if word in _NEGATIONS or not word.isalpha() else digest & ~_DECISIVE


def restated_findings(facts: Mapping[str, list[Fact]]) -> Iterator[LintFinding]:
    """Lines match when they have the same terms in any order, or one of them has one word more."""
    homes: dict[int, list[Place]] = {}
    wordings: dict[int, tuple[int, ...]] = {}
    for file, stated in facts.items():
        for line, terms in stated:
            homes.setdefault(key := sum(terms), []).append((file, line))
            wordings[key] = terms
    for key in sorted(wordings, key=lambda key: -len(wordings[key])):
        if shorter := _one_word_less(key, wordings[key], homes):
            homes[shorter] += homes.pop(key)
    for places in homes.values():
        if len(places) > 1 and len(first_lines := dict(sorted(places, reverse=True))) > 1:
            yield from _findings(sorted(first_lines.items()))


def _one_word_less(key: int, terms: tuple[int, ...], known: Container[int]) -> int | None:
    """A line's key is the sum of its terms, so dropping a word is a subtraction."""
    for term in terms if len(terms) > FACT_TERMS.start else ():
        if key - term in known and not term & _DECISIVE:
            return key - term
    return None


def _findings(places: list[Place]) -> Iterator[LintFinding]:
    for file, line in places:
        other = next(place for place in places if place[0] != file)
        more = f" and {count(len(places) - 2, 'more note')}" if len(places) > 2 else ""
        message = f"The same fact stands in {other[0]}{more}"
        fix = f"Keep it here or at {other[0]}:{other[1]}, and link to that note from the rest."
        yield LintFinding(file, line, "restated-fact", message, fix)
