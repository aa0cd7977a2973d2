"""One question to several stores, and one answer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from muster.base.words import overlap
from muster.vault.search.ask import TOP, Confidence, SearchResult
from muster.vault.stores import MemoryStore

_BEST_FIRST = (Confidence.FOUND, Confidence.WEAK, Confidence.NOTHING)


def merged(question: str, answers: Sequence[tuple[MemoryStore, SearchResult]]) -> SearchResult:
    """Scores do not carry from one store to another, so the surest stores take turns."""
    named = [_named(store, answer) for store, answer in answers]
    named.sort(key=lambda answer: (_BEST_FIRST.index(answer.outcome), -_fit(question, answer)))
    best = named[0]
    # A store that half knows may hold the other side of the story; one that does not know cannot.
    heard = [one for one in named if one.outcome in (best.outcome, Confidence.WEAK)]
    lines = [line for rank in zip_longest(*(one.lines for one in heard)) for line in rank if line]
    notes = [note for rank in zip_longest(*(one.notes for one in heard)) for note in rank if note]
    return replace(
        best,
        lines=lines[:TOP],
        notes=notes[:TOP],
        missing=[word for word in best.missing if all(word in one.missing for one in named)],
        unseen=[lost for one in named for lost in one.unseen],
    )


def _fit(question: str, answer: SearchResult) -> float:
    return max((overlap(question, f"{one.file} {one.text}") for one in answer.lines[:1]), default=0)


def _named(store: MemoryStore, answer: SearchResult) -> SearchResult:
    return replace(
        answer,
        notes=[store.shown(file) for file in answer.notes],
        lines=[replace(line, file=store.shown(line.file)) for line in answer.lines],
        unseen=[replace(lost, file=store.shown(lost.file)) for lost in answer.unseen],
    )
