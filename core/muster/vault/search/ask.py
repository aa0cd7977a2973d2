"""Search as the rest of Muster sees it: a question in, lines and a confidence out."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from muster.base.words import fts_phrase, is_cjk
from muster.vault.folder import INBOX, Unseen, Vault, is_history
from muster.vault.search.confidence import Confidence as Confidence
from muster.vault.search.confidence import confidence_in
from muster.vault.search.line_scores import RankedLine
from muster.vault.search.newest import newest_first
from muster.vault.search.query import understand
from muster.vault.search.rank import rank
from muster.vault.search.rows import NOTE_SHIFT
from muster.vault.search.search_index import NoteRow, SearchIndex
from muster.vault.search.terms import Vocabulary

TOP = 5
CLOSE_SHARE = 0.7
"""Of the best line's score. A line below it seldom has more than a word in common."""

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Cited:
    file: str
    line: int
    text: str


@dataclass(frozen=True, slots=True)
class SearchResult:
    """The lists hold the nearest matches even when the outcome is `nothing`."""

    outcome: Confidence
    notes: list[str]
    lines: list[Cited]
    missing: list[str]
    """Words of the question that no note holds."""
    unseen: list[Unseen]
    """What could not be looked at, and so may hold the answer."""


class Searcher:
    def __init__(self, index: SearchIndex) -> None:
        self._index, self._vocabulary = index, Vocabulary(index)
        self._scopes: dict[tuple[bool, bool], dict[int, NoteRow]] = {}

    def ask(
        self,
        question: str,
        *,
        history: bool = False,
        inbox: bool = True,
        only: Collection[str] | None = None,
        close: bool = False,
    ) -> SearchResult:
        """History files hold what is no longer true, so they are left out unless asked for.

        `close` is for a reader: it leaves out the lines that are far behind the best.
        """
        return self._mending(lambda: self._ask(question, self._scope(history, inbox, only), close))

    def nearest(self, text: str) -> list[RankedLine]:
        """The lines of the notes that speak of the same things, best first, with their scores."""
        question = understand(text, dated=False)
        return self._mending(
            lambda: rank(self._vocabulary, question, self._scope(history=False, inbox=False))
        )

    def holders(self, name: str) -> int:
        """How many notes have these words side by side."""
        rows = self._mending(lambda: self._index.rows_matching(fts_phrase(name)))
        return len({row >> NOTE_SHIFT for row in rows})

    def _mending(self, read: Callable[[], T]) -> T:
        try:
            return read()
        except sqlite3.DatabaseError:  # damage deep in the file shows only when it is read
            self._index.rebuild()
            self._vocabulary, self._scopes = Vocabulary(self._index), {}
            return read()

    def _ask(self, typed: str, notes: dict[int, NoteRow], close: bool) -> SearchResult:
        question = understand(typed)
        ranked = newest_first(rank(self._vocabulary, question, notes), TOP)
        shown = _close(ranked[:TOP]) if close else ranked[:TOP]
        terms = self._vocabulary.terms(question)
        missing = [term for term in terms if notes.keys().isdisjoint(term.in_notes)]
        best, size = [line.coverage for line in ranked[:TOP]], self._vocabulary.size
        return SearchResult(
            outcome=confidence_in(question, best, terms=terms, missing=missing, vault_lines=size),
            notes=list(dict.fromkeys(line.file for line in ranked))[:TOP],
            lines=[Cited(line.file, line.line, line.text) for line in shown],
            missing=_rejoined([term.word for term in missing]),
            unseen=self._index.unseen,
        )

    def _scope(
        self, history: bool, inbox: bool, only: Collection[str] | None = None
    ) -> dict[int, NoteRow]:
        if (history, inbox) not in self._scopes:
            self._scopes[history, inbox] = {
                number: note
                for number, note in self._index.notes.items()
                if (history or not is_history(note.file)) and (inbox or note.file != INBOX)
            }
        notes = self._scopes[history, inbox]
        return (
            notes if only is None else {n: note for n, note in notes.items() if note.file in only}
        )


@contextmanager
def searching(vault: Vault, *, most_unindexed: int | None = None) -> Iterator[Searcher]:
    """For many questions: the index is brought up to date once."""
    with closing(SearchIndex(vault, most_unindexed)) as index:
        yield Searcher(index)


def search(
    vault: Vault, question: str, *, history: bool = False, close: bool = False
) -> SearchResult:
    with searching(vault) as searcher:
        return searcher.ask(question, history=history, close=close)


def _close(lines: list[RankedLine]) -> list[RankedLine]:
    """Cut from the end only: a newer line may stand above a better match."""
    least = CLOSE_SHARE * max((line.score for line in lines), default=0)
    while len(lines) > 1 and lines[-1].score < least:
        lines = lines[:-1]
    return lines


def _rejoined(words: list[str]) -> list[str]:
    """Overlapping CJK pairs, as the run of characters that was typed."""
    joined: list[str] = []
    for word in words:
        if joined and is_cjk(word) and joined[-1][-1] == word[0]:
            joined[-1] += word[1:]
        else:
            joined.append(word)
    return joined
