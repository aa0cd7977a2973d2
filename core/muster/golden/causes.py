"""Why a question missed: the tier cannot reach the fact, or the fact is nowhere."""

from collections.abc import Iterator
from dataclasses import replace

from muster.base.text import count
from muster.base.words import terms, words
from muster.golden.answers import holds, lines_holding
from muster.golden.passages import BEST_ROWS, Passage, VaultReading
from muster.golden.questions import GoldenQuestion, Tier
from muster.golden.result import Cause, QuestionResult
from muster.vault.dates import undated
from muster.vault.folder import INBOX, is_history
from muster.vault.inbox import read_inbox
from muster.vault.search.ask import Cited


def with_cause(
    miss: QuestionResult, question: GoldenQuestion, passage: Passage, reader: VaultReading
) -> QuestionResult:
    places = sorted(_places(question, reader), key=lambda place: -place[0])
    # A stray "Ana" in another note is not the fact, when the line about the question was replaced.
    best = [place for fit, place in places if fit == places[0][0]]
    found = next((p for p in best if not is_history(p.file)), best[0] if best else None)
    if found and (question.about_the_past or not is_history(found.file)):
        why = _out_of_reach(question, found, passage, reader)
        why = f"The answer is at {found.file}:{found.line}, but {why}."
        return replace(miss, cause=Cause.UNREACHABLE, why=why, file=found.file, line=found.line)
    why = "No note gives this answer, so the question or the note is out of date."
    if found:
        why = f"The answer was replaced ({found.file}:{found.line}): the question is out of date."
    if unseen := len(reader.unread | {one.file for one in reader.catalog.unseen}):
        why += f" {count(unseen, 'file')} could not be read."
    near = next(iter(reader.searcher.ask(question.question).lines), Cited("", 0, ""))
    return replace(miss, cause=Cause.NOWHERE, why=why, file=near.file, line=near.line)


def old_answer_back(
    result: QuestionResult, question: GoldenQuestion, passage: Passage, reader: VaultReading
) -> QuestionResult | None:
    """A miss, if a line about the same thing gives the old answer in place of the new."""
    if not question.old_answer:
        return None
    wanted = terms(question.question) - terms(" ".join(question.old_answer))
    for line in [*passage.lines, *reader.searcher.ask(question.question, inbox=False).lines]:
        text, note = undated(line.text), reader.note(line.file)
        if not note or is_history(line.file) or line.file == INBOX:
            continue
        # A denial holds the words that it denies, so the longer answer decides.
        olds = [
            old for old in question.old_answer if holds(text, [old]) and old not in question.answer
        ]
        if holds(text, question.answer):
            olds = [old for old in olds if holds(old, question.answer)]
        held = wanted & terms(f"{text} {note.name} {note.title} {' '.join(note.aliases)}")
        if olds and wanted & terms(text) and 2 * len(held) > len(wanted):
            why = f"The old answer, {olds[0]}, is at {line.file}:{line.line}."
            return replace(result, cause=Cause.RETURNED, why=why, file=line.file, line=line.line)
    return None


def _places(question: GoldenQuestion, reader: VaultReading) -> Iterator[tuple[int, Cited]]:
    """Each line that gives the answer, with the number of the question's words around it."""
    wanted = terms(question.question)
    # "3" or "yes" turns up anywhere, so it counts only near the question's words.
    telling = [answer for answer in question.answer if len("".join(words(answer))) > 3]
    for place, about in _lines(question, reader):
        fit = len(wanted & terms(f"{about} {undated(place.text)}"))
        if question.is_answered_in(place.text) and (fit or holds(place.text, telling)):
            yield fit, place


def _lines(question: GoldenQuestion, reader: VaultReading) -> Iterator[tuple[Cited, str]]:
    """Lines that may give the answer, each with the names of what it is about."""
    for file, entry in reader.catalog.entries.items():
        if (note := reader.note(file)) is None:
            continue
        for number in lines_holding(note.document.text, question.answer):
            if number not in note.generated:
                about = " ".join([entry.title, *entry.aliases])
                yield Cited(file, number, note.lines[number - 1]), about
    for line in read_inbox(reader.vault).lines:
        yield Cited(INBOX, line.number, line.fact), line.project


def _out_of_reach(
    question: GoldenQuestion, found: Cited, passage: Passage, reader: VaultReading
) -> str:
    if question.is_answered_in(passage.text):
        return "the model did not give it, though it was shown the answer"
    if is_history(found.file) and question.tier is not Tier.DEEP:
        return "only the deep tier reads history"
    if question.tier is Tier.INDEX:
        return _out_of_the_index(question, found, reader)
    if not passage.files:
        return "the search found no note"
    if question.tier is Tier.SEARCH:
        return f"the search pointed to {passage.files[-1]}"
    return f"that is not among the {count(len(passage.files), 'note')} found and linked"


def _out_of_the_index(question: GoldenQuestion, found: Cited, reader: VaultReading) -> str:
    if found.file == INBOX:
        return "it has not been filed yet"
    if question.is_answered_in(reader.fresh_index.best(question).text):
        return "the index is behind its notes: run `muster index`"
    rows = [row.text for row in reader.fresh_index.rows if row.owner == found.file]
    if not rows:
        return "that note has no index row"
    if question.is_answered_in("\n".join(rows)):
        return f"its index row is not among the best {BEST_ROWS} for these words"
    return "its index row, the first line of its Now block, does not say it"
