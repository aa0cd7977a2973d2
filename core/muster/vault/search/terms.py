"""Where the words of a question stand in the index, and how rare each is."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from muster.base.words import fts_phrase, is_cjk
from muster.vault.search.query import Query
from muster.vault.search.rows import NOTE_SHIFT
from muster.vault.search.search_index import SearchIndex

SHORTEST_PREFIX = 6
REMEMBERED = 2_000


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    rows: set[int]
    rarity: float
    """Among lines. A word that the vault lacks is the rarest of all."""
    note_rarity: float
    in_notes: Mapping[int, float]
    """BM25's saturated frequency, for each note that holds it."""


class Vocabulary:
    """Remembers words between questions: the common ones cost most, and recur most."""

    def __init__(self, index: SearchIndex) -> None:
        self.index = index
        self.size = sum(note.size for note in index.notes.values())
        self._rows = lru_cache(REMEMBERED)(index.rows_matching)
        self._term = lru_cache(REMEMBERED)(self._look_up)

    def terms(self, question: Query) -> list[Term]:
        terms = [self._term(word, self._queries(question, word)) for word in question.words]
        terms = [term for term in terms if term.rows or term.word not in question.measures]
        # CJK is asked in overlapping pairs. One that fails beside one that matches is no word.
        matched = {c for term in terms if term.rows and is_cjk(term.word) for c in term.word}
        return [term for term in terms if term.rows or matched.isdisjoint(term.word)]

    def rarity(self, rows: int) -> float:
        return _rarity(rows, self.size)

    def _queries(self, question: Query, word: str) -> tuple[str, ...]:
        """Those of its spellings that occur. Failing any, "postgres" finds "PostgreSQL"."""
        spelled = tuple(filter(self._rows, map(fts_phrase, question.spellings(word))))
        if spelled or len(word) < SHORTEST_PREFIX or not word.isalpha():
            return spelled
        return (f"{fts_phrase(word)}*",)

    def _look_up(self, word: str, queries: tuple[str, ...]) -> Term:
        found, notes = [self._rows(query) for query in queries], self.index.notes
        rows = found[0] if len(found) == 1 else set[int]().union(*found)
        usual_size = self.size / max(len(notes), 1)
        in_notes = {
            note: count / (count + 0.3 + 0.9 * notes[note].size / usual_size)
            for note, count in Counter([row >> NOTE_SHIFT for row in rows]).items()
            if note in notes
        }
        return Term(
            word, rows, self.rarity(len(rows)), _rarity(len(in_notes), len(notes)), in_notes
        )


def _rarity(holders: int, among: int) -> float:
    """Never zero, as FTS5's own is for a word in half the rows of a tiny vault."""
    return math.log(1 + (max(among - holders, 0) + 0.5) / (holders + 0.5))
