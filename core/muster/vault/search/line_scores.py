"""How well a line answers a question.

The weights were fitted on question sets with known answers, and rounded. Change one only with
benchmarks/score_recall.py at hand.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from heapq import nlargest
from typing import NamedTuple

from muster.base.words import fts_phrase, words
from muster.vault.dates import MONTHS
from muster.vault.search.query import Query
from muster.vault.search.rows import NOTE_SHIFT, heading_of, title_of
from muster.vault.search.search_index import NoteRow, Stored
from muster.vault.search.terms import Term, Vocabulary

# What a word of the question earns a line, by where it stands.
IN_LINE_BY_RARITY, IN_LINE_BY_NOTE_RARITY, IN_LINE_FLAT = 2.2, 2.0, 3.2
IN_QUESTION_ABOVE = 6.0
NEARBY = ((-1, 1.7), (1, 2.0), (-2, 3.7), (2, 1.1), (-3, 1.1), (3, 1.1), (-4, 1.1))
IN_TITLE, IN_HEADING, IN_PHRASE, IN_NOTE = 1.8, 0.9, 1.4, 3.6
KIN_IN_LINE, KIN_LETTERS = 2.5, 4
# What a line earns as a whole.
IN_PERIOD, IN_MONTH, IN_YEAR = 4.0, 2.8, 0.9
LABEL, TELLS_WHEN, IS_TITLE, IS_QUESTION, EARLY = 2.1, 1.8, 1.2, -0.7, 0.8

SHORTLIST, SHORTLIST_PER_NOTE = 80, 16
GUESS_NEARBY = ((1, 4.0), (2, 2.0), (-1, 1.5))
GUESS_UNDER_TITLE = tuple((step, IN_TITLE) for step in range(1, 13))
# Commoner words than this only add to the lines that rarer ones have found.
MAX_SEEDS = 4_000

_LABEL = re.compile(r"([^:]{1,30}):")
_TIME = re.compile(
    r"(?i)\b(?:yesterday|today|tomorrow|tonight|ago|recently|[a-z]{3,6}day|[12]\d{3}"
    r"|(?:last|next|this|past) (?:night|summer|winter|spring|weekend)|(?:year|month|week)s?"
    rf"|{'|'.join(month for month in MONTHS if month != 'may')})\b"
)


class Coverage(NamedTuple):
    """How much of the question stands in and around a line: 0 to 1."""

    by_count: float
    by_rarity: float
    words: int = 0
    """How many of the question's words that is."""


@dataclass(frozen=True, slots=True)
class RankedLine:
    file: str
    line: int
    text: str
    score: float
    coverage: Coverage
    note_score: float
    """The part of the score that its whole note earned."""


class Scoring:
    """One question against the index."""

    def __init__(
        self, vocabulary: Vocabulary, question: Query, notes: Mapping[int, NoteRow]
    ) -> None:
        self.question, self.notes, index = question, notes, vocabulary.index
        self.asked = vocabulary.terms(question)
        self.asked_rarity = sum(term.rarity for term in self.asked)
        self.terms = sorted((t for t in self.asked if t.rows), key=lambda term: len(term.rows))
        self.rarity = sum(term.rarity for term in self.terms)
        self.note_rarity = sum(term.note_rarity for term in self.terms)
        self.date_rarity = vocabulary.rarity(1)
        phrases = (index.rows_matching(fts_phrase(f"{a} {b}")) for a, b in question.pairs)
        self.phrases = [(rows, vocabulary.rarity(len(rows))) for rows in phrases if rows]
        self.dated_rows = index.rows_matching(question.period.query) if question.period else set()
        self.timely = self._timely_notes()
        self.note_scores = self._note_scores()

    def _note_scores(self) -> dict[int, float]:
        scores = defaultdict(float, self.timely)
        for term in self.terms:
            weight = IN_NOTE * term.note_rarity / self.note_rarity
            for note, frequency in term.in_notes.items():
                scores[note] += weight * frequency
        return scores

    def _timely_notes(self) -> dict[int, float]:
        """The time in a question lifts notes; it never rules one out."""
        question, timely = self.question, {}
        if question.period or question.month or question.year:
            for number, note in self.notes.items():
                if note.day and (lift := self._lift(date.fromisoformat(note.day))):
                    timely[number] = lift
        return timely

    def _lift(self, day: date) -> float:
        question = self.question
        if question.period:
            return IN_PERIOD * question.period.nearness(day)
        return IN_MONTH * (day.month == question.month) + IN_YEAR * (day.year == question.year)

    def _in_line(self, term: Term) -> float:
        return (
            IN_LINE_BY_RARITY * term.rarity / self.rarity
            + IN_LINE_BY_NOTE_RARITY * term.note_rarity / self.note_rarity
            + IN_LINE_FLAT / len(self.asked)
        )

    def shortlist(self) -> list[int]:
        """A first guess from row ids alone, so that only a few texts need be fetched."""
        scores: dict[int, float] = defaultdict(float, dict.fromkeys(self.dated_rows, IN_PERIOD))
        for note in self.timely if self.question.period else ():
            scores.setdefault(note << NOTE_SHIFT, 0)  # its title, whatever its words
        for term in self.terms:
            own, share = self._in_line(term), term.rarity / self.rarity
            if term is not self.terms[0] and len(scores) + len(term.rows) > MAX_SEEDS:
                for row in term.rows.intersection(scores):
                    scores[row] += own
                continue
            for row in term.rows:
                scores[row] += own
            for row in term.rows if len(term.rows) < MAX_SEEDS else ():
                for step, worth in GUESS_UNDER_TITLE if row == title_of(row) else GUESS_NEARBY:
                    scores[row + step] += worth * share
        return self._best_of(scores)

    def _best_of(self, scores: Mapping[int, float]) -> list[int]:
        guesses = [
            (score + self.note_scores[note], -row)  # of equal lines, the earlier
            for row, score in scores.items()
            if (note := row >> NOTE_SHIFT) in self.notes
        ]
        rows, taken = [], Counter[int]()
        for row in (-negated for _, negated in nlargest(SHORTLIST * 5, guesses)):
            taken[row >> NOTE_SHIFT] += 1
            if taken[row >> NOTE_SHIFT] <= SHORTLIST_PER_NOTE:
                rows.append(row)
        return rows[:SHORTLIST]

    def is_all_in(self, row: int) -> bool:
        return all(row in term.rows for term in self.asked)

    def is_idle_heading(self, row: int) -> bool:
        """One that is only near the words. A neighbouring line may answer; a heading cannot."""
        if row != heading_of(row) or row == title_of(row) or row in self.dated_rows:
            return False
        return all(row not in term.rows for term in self.terms)

    def line(self, row: int, line: Stored, *, above: str) -> RankedLine:
        note = row >> NOTE_SHIFT
        score = (
            self.note_scores[note]
            + sum(self._earned(term, row, above) for term in self.terms)
            + sum(IN_PHRASE * rare / self.rarity for rows, rare in self.phrases if row in rows)
            + IN_PERIOD * (row in self.dated_rows and note not in self.timely)
            + self._kin(row, line.words)
            + self._form(row, line.words)
        )
        file, coverage = self.notes[note].file, self._coverage(row)
        return RankedLine(file, line.number, line.text, score, coverage, self.note_scores[note])

    def _earned(self, term: Term, row: int, above: str) -> float:
        rows, share = term.rows, term.rarity / self.rarity
        title = title_of(row)
        over = IN_TITLE if title in rows else IN_HEADING * (heading_of(row) in rows)
        if row in rows:
            return share * over + self._in_line(term)
        if row - 1 in rows and "?" in above:
            return share * (over + IN_QUESTION_ABOVE)
        near = (worth for step, worth in NEARBY if row + step in rows and row + step != title)
        return share * (over + next(near, 0))

    def _kin(self, row: int, text: str) -> float:
        """The stemmer keeps "injured" and "injury" apart, but they start alike."""
        starts = {word[:KIN_LETTERS] for word in words(text) if len(word) >= KIN_LETTERS}
        akin = [t for t in self.asked if t.word[:KIN_LETTERS] in starts and row not in t.rows]
        return sum(KIN_IN_LINE * term.rarity / self.asked_rarity for term in akin)

    def _coverage(self, row: int) -> Coverage:
        """A date that the question names counts as one more word, where it fits."""
        around = (row - 1, row, row + 1, title_of(row), heading_of(row))
        held = [term.rarity for term in self.terms if not term.rows.isdisjoint(around)]
        on_time = row in self.dated_rows or self.timely.get(row >> NOTE_SHIFT) == IN_PERIOD
        if not (held or on_time):
            return Coverage(0, 0)
        date_rarity = self.date_rarity * on_time
        return Coverage(
            by_count=(len(held) + on_time) / (len(self.asked) + on_time),
            by_rarity=(sum(held) + date_rarity) / (self.asked_rarity + date_rarity),
            words=len(held),
        )

    def _form(self, row: int, text: str) -> float:
        """What the line's shape says, whatever its words: "Name:" or "port:" marks its subject."""
        label = _LABEL.match(text)
        labelled = label is not None and not set(words(label[1])).isdisjoint(self.question.words)
        return (
            LABEL * labelled
            + TELLS_WHEN * (self.question.asks_when and _TIME.search(text) is not None)
            + IS_QUESTION * ("?" in text)
            + (IS_TITLE if row == title_of(row) else 0)
            + (EARLY / (1 + (place - 1) / 4) if (place := row - heading_of(row)) else 0)
        )
