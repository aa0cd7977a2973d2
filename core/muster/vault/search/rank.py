"""Which lines answer a question best.

The weights were fitted on question sets with known answers, and rounded. Change one only with
benchmarks/score_recall.py at hand.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from heapq import nlargest

from muster.base.words import fts_phrase, is_cjk, words
from muster.vault.dates import MONTHS
from muster.vault.search.question import Question
from muster.vault.search.store import NOTE_SHIFT, Index, NoteRow, heading_of, title_of

# What a word of the question earns a line, by where it stands.
IN_LINE_BY_RARITY, IN_LINE_BY_NOTE_RARITY, IN_LINE_FLAT = 2.2, 2.0, 3.2
IN_QUESTION_ABOVE = 6.0
NEARBY = ((-1, 1.7), (1, 2.0), (-2, 3.7), (2, 1.1), (-3, 1.1), (3, 1.1), (-4, 1.1))
IN_TITLE, IN_HEADING, IN_PHRASE, IN_NOTE = 1.8, 0.9, 1.4, 3.6
# What a line earns as a whole.
IN_PERIOD, IN_MONTH, IN_YEAR = 4.0, 2.8, 0.9
LABEL, TELLS_WHEN, IS_TITLE, IS_QUESTION, EARLY = 2.1, 1.8, 1.2, -0.7, 0.8

SHORTLIST, SHORTLIST_PER_NOTE = 80, 16
# Commoner words than this only add to the lines that rarer ones have found.
MAX_SEEDS = 4_000

_LABEL = re.compile(r"([^:]{1,30}):")
_TIME = re.compile(
    r"(?i)\b(?:yesterday|today|tomorrow|tonight|ago|recently|[a-z]{3,6}day|[12]\d{3}"
    r"|(?:last|next|this|past) (?:night|summer|winter|spring|weekend)|(?:year|month|week)s?"
    rf"|{'|'.join(month for month in MONTHS if month != 'may')})\b"
)


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    rows: set[int]
    rarity: float
    """Among lines. A word that the vault lacks is the rarest of all."""
    note_rarity: float
    in_notes: Mapping[int, float]
    """BM25's saturated frequency, for each note that holds it."""


@dataclass(frozen=True, slots=True)
class Ranked:
    file: str
    line: int
    text: str
    score: float
    coverage: float
    """How much of the question, by rarity, stands in and around the line: 0 to 1."""


class Ranker:
    """Remembers words between questions."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.size = sum(note.size for note in index.notes.values())
        self._term = lru_cache(maxsize=1_000)(self._look_up)

    def terms(self, question: Question) -> list[Term]:
        terms = [self._term(word, question.query(word)) for word in question.words]
        # CJK is asked in overlapping pairs. One that fails beside one that matches is no word.
        matched = {c for term in terms if term.rows and is_cjk(term.word) for c in term.word}
        return [term for term in terms if term.rows or matched.isdisjoint(term.word)]

    def rank(self, question: Question, notes: Mapping[int, NoteRow]) -> list[Ranked]:
        """The best lines of these notes, best first."""
        scoring = _Scoring(self, question, notes)
        rows = scoring.shortlist()
        texts = self.index.lines({*rows, *(row - 1 for row in rows)})
        ranked = [
            scoring.line(row, *texts[row], above=texts.get(row - 1, (0, ""))[1])
            for row in rows
            if row in texts
        ]
        ranked.sort(key=lambda line: (-line.score, line.file, line.line))
        best: dict[tuple[str, int], Ranked] = {}  # a note's name and its first line share a place
        for line in ranked:
            best.setdefault((line.file, line.line), line)
        return list(best.values())

    def _look_up(self, word: str, query: str) -> Term:
        rows, notes = self.index.rows_matching(query), self.index.notes
        counts = Counter(row >> NOTE_SHIFT for row in rows)
        usual = self.size / max(len(notes), 1)
        in_notes = {
            note: count / (count + 0.3 + 0.9 * notes[note].size / usual)
            for note, count in counts.items()
            if note in notes
        }
        rarities = _rarity(len(rows), self.size), _rarity(len(in_notes), len(notes))
        return Term(word, rows, *rarities, in_notes)


def _rarity(holders: int, among: int) -> float:
    """Never zero, as FTS5's own is for a word in half the rows of a tiny vault."""
    return math.log(1 + (max(among - holders, 0) + 0.5) / (holders + 0.5))


class _Scoring:
    """One question against the index."""

    def __init__(self, ranker: Ranker, question: Question, notes: Mapping[int, NoteRow]) -> None:
        self.question, self.notes, index = question, notes, ranker.index
        asked = ranker.terms(question)
        self.terms = sorted((t for t in asked if t.rows), key=lambda term: len(term.rows))
        self.asked_rarity = sum(term.rarity for term in asked)
        self.rarity = sum(term.rarity for term in self.terms)
        self.note_rarity = sum(term.note_rarity for term in self.terms)
        self.flat = IN_LINE_FLAT / max(len(asked), 1)
        self.date_rarity = _rarity(1, ranker.size)
        phrases = (index.rows_matching(fts_phrase(f"{a} {b}")) for a, b in question.pairs)
        self.phrases = [(rows, _rarity(len(rows), ranker.size)) for rows in phrases if rows]
        self.dated_rows = index.rows_matching(question.period.query) if question.period else set()
        self.timely = self._timely_notes()
        self.note_scores: dict[int, float] = defaultdict(float, self.timely)
        for term in self.terms:
            weight = IN_NOTE * term.note_rarity / self.note_rarity
            for note, frequency in term.in_notes.items():
                self.note_scores[note] += weight * frequency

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
        by_rarity = IN_LINE_BY_RARITY * term.rarity / self.rarity
        return by_rarity + IN_LINE_BY_NOTE_RARITY * term.note_rarity / self.note_rarity + self.flat

    def shortlist(self) -> list[int]:
        """A first guess from row ids alone, so that only a few texts need be fetched."""
        scores: dict[int, float] = defaultdict(float, dict.fromkeys(self.dated_rows, IN_PERIOD))
        for note in self.timely if self.question.period else ():
            scores[note << NOTE_SHIFT] += 0
        for term in self.terms:
            own, share = self._in_line(term), term.rarity / self.rarity
            if term is not self.terms[0] and len(scores) + len(term.rows) > MAX_SEEDS:
                for row in term.rows.intersection(scores):
                    scores[row] += own
                continue
            for row in term.rows:
                scores[row] += own
            for row in term.rows if len(term.rows) < MAX_SEEDS else ():
                scores[row + 1] += 4 * share
                scores[row + 2] += 2 * share
                scores[row - 1] += 1.5 * share
        in_note, taken = self.note_scores, Counter[int]()
        guesses = [
            (score + in_note[note], -row)
            for row, score in scores.items()
            if (note := row >> NOTE_SHIFT) in self.notes
        ]
        rows = []
        for _, negated in nlargest(SHORTLIST * 5, guesses):
            taken[-negated >> NOTE_SHIFT] += 1
            if taken[-negated >> NOTE_SHIFT] <= SHORTLIST_PER_NOTE:
                rows.append(-negated)
        return rows[:SHORTLIST]

    def line(self, row: int, number: int, text: str, *, above: str) -> Ranked:
        note, title, heading = row >> NOTE_SHIFT, title_of(row), heading_of(row)
        score, covered = self.note_scores[note] + self._form(row, text), 0.0
        for term in self.terms:
            rows, share = term.rows, term.rarity / self.rarity
            if row in rows:
                score += self._in_line(term)
            elif row - 1 in rows and "?" in above:
                score += IN_QUESTION_ABOVE * share
            elif note in term.in_notes:
                score += share * next((worth for step, worth in NEARBY if row + step in rows), 0)
            score += share * (IN_TITLE if title in rows else IN_HEADING * (heading in rows))
            if not rows.isdisjoint((row, row - 1, row + 1, title, heading)):
                covered += term.rarity
        score += sum(IN_PHRASE * rare / self.rarity for rows, rare in self.phrases if row in rows)
        spelled = row in self.dated_rows
        score += IN_PERIOD * (spelled and note not in self.timely)
        on_time = self.date_rarity * (spelled or self.timely.get(note) == IN_PERIOD)
        coverage = (covered + on_time) / (self.asked_rarity + on_time or 1)
        return Ranked(self.notes[note].file, number, text, score, coverage)

    def _form(self, row: int, text: str) -> float:
        """What the line's shape says, whatever its words: "Name:" or "port:" marks its subject."""
        label = _LABEL.match(text)
        labelled = label is not None and not set(words(label[1])).isdisjoint(self.question.words)
        return (
            LABEL * labelled
            + TELLS_WHEN * (self.question.asks_when and _TIME.search(text) is not None)
            + IS_QUESTION * text.endswith("?")
            + (IS_TITLE if row == title_of(row) else 0)
            + (EARLY / (1 + (place - 1) / 4) if (place := row - heading_of(row)) else 0)
        )
