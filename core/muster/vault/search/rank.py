"""The lines that answer a question best, in order."""

from collections.abc import Mapping
from dataclasses import replace

from muster.vault.search.line_scores import RankedLine, Scoring
from muster.vault.search.query import Query
from muster.vault.search.rows import title_of
from muster.vault.search.search_index import NoteRow
from muster.vault.search.terms import Vocabulary


def rank(vocabulary: Vocabulary, question: Query, notes: Mapping[int, NoteRow]) -> list[RankedLine]:
    """The best lines of these notes, best first."""
    scoring = Scoring(vocabulary, question, notes)
    rows = set(scoring.shortlist())
    texts = vocabulary.index.lines({*rows, *(row - 1 for row in rows)})
    ranked = {
        row: scoring.line(row, line, above=texts[row - 1].words if row - 1 in texts else "")
        for row, line in texts.items()
        if row in rows and not scoring.is_idle_heading(row)
    }
    for title in [row for row in ranked if row == title_of(row) and not scoring.is_all_in(row)]:
        _put_line_before_title(ranked, title)
    best: dict[tuple[str, int], RankedLine] = {}  # a note's name and its first line share a place
    for line in sorted(ranked.values(), key=lambda line: (-line.score, line.file, line.line)):
        best.setdefault((line.file, line.line), line)
    return list(best.values())


def _put_line_before_title(ranked: dict[int, RankedLine], title: int) -> None:
    """A title finds the note. When more was asked than the title, a line holds the answer."""
    lines = [row for row in ranked if title_of(row) == title != row]
    line = max(lines, key=lambda row: ranked[row].score, default=title)
    low, high = sorted((ranked[line].score, ranked[title].score))
    ranked[title] = replace(ranked[title], score=low)
    ranked[line] = replace(ranked[line], score=high)
