"""The night's work on candidates: let old ones lapse, and propose a few from the routed facts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.ids import text_id
from muster.base.locks import locked
from muster.base.words import overlap, terms
from muster.decisions.record import Answer, answers, decide
from muster.golden.answers import dates, holds
from muster.golden.blanks import blanked
from muster.golden.questions import (
    CANDIDATES_FILE,
    GOLDEN_FILE,
    GoldenCandidate,
    GoldenQuestion,
    QuestionFile,
    Tier,
    candidates_file,
    golden_file,
)
from muster.golden.replaced import with_question
from muster.golden.settings import golden_settings
from muster.model.client import Model, ModelFailed
from muster.vault.dates import undated
from muster.vault.folder import Vault, is_history
from muster.vault.note import NOW, Note, NoteLine, read_note
from muster.vault.routing.journal import departures
from muster.vault.search.ask import search

MOST_A_NIGHT = 2
MOST_MODEL_CALLS = 6
MAX_FACT_CHARACTERS = 400

FILED_BY_HAND = "filed"
"""The kind of answer that records a fact which the person filed, with `file` and `written`."""


@dataclass(slots=True)
class CandidateChanges:
    added: list[GoldenCandidate] = field(default_factory=list)
    promoted: list[GoldenCandidate] = field(default_factory=list)
    lapsed: list[GoldenCandidate] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class FiledFact:
    """A routed fact, where it stands today."""

    note: Note
    line: NoteLine

    @property
    def is_index_row(self) -> bool:
        return bool(self.note.type) and self.line in self.note.section_lines(NOW)[:1]

    @property
    def fact(self) -> str:
        in_now = self.line in self.note.section_lines(NOW)
        return undated(self.line.text if in_now else self.line.fact)


@dataclass(frozen=True, slots=True)
class QuestionReply:
    question: str
    answer: str | int


def propose(vault: Vault, model: Model | None = None) -> CandidateChanges:
    with locked(vault.home, "question-writer"):
        proposal, today, settings = CandidateChanges(), clock.today(), golden_settings(vault.home)
        golden, waiting = golden_file(vault.root), candidates_file(vault.root)
        used: list[Answer] = []
        for old in waiting.questions:
            if old.last_day(settings.lapse_days) < today or _is_duplicate(old, golden.questions):
                waiting = waiting.without(old.id)
                proposal.lapsed.append(old)
        golden = _with_replaced(vault, golden, used)
        for new in _new(vault, model, [*golden.questions, *waiting.questions], proposal.failures):
            waiting = waiting.adding(new)
            proposal.added.append(waiting.questions[-1])
        for one in waiting.questions if settings.auto_promote else ():
            if _answered_by_its_note(vault, one):
                golden, waiting = golden.adding(one.promoted()), waiting.without(one.id)
                proposal.promoted.append(one)
        changes = {GOLDEN_FILE: golden.change, CANDIDATES_FILE: waiting.change}
        proposal.touched = [file for file, change in changes.items() if change]
        if proposal.touched:
            used += [Answer("proposed", _fact_id(c.fact), vault.key) for c in proposal.added]
            summary = "Proposed golden questions"
            decide(vault.home, summary, *used, changes=list(changes.values()), by_person=False)
    return proposal


def _with_replaced(
    vault: Vault, golden: QuestionFile[GoldenQuestion], used: list[Answer]
) -> QuestionFile[GoldenQuestion]:
    """A question, once, for each Now line that the model replaced."""
    done = {answer.item for answer in answers(vault.home, "guarded")}
    for _, filed in departures(vault, echoed=True):
        name = _fact_id(filed.source)
        gone = is_history(filed.file) or Path(filed.file).is_absolute()
        if filed.replaced and name not in done and not gone:
            with suppress(MusterError):
                note = read_note(vault, filed.file)
                if any(line.text == filed.written for line in note.body()):
                    golden = with_question(golden, note, filed.line, filed.replaced, filed.fact)
                    used.append(Answer("guarded", name, vault.key))
    return golden


def _is_duplicate(new: GoldenQuestion, known: Sequence[GoldenQuestion]) -> bool:
    """The same question, or much the same question with the same answer."""
    for old in known:
        one, other = terms(new.question), terms(old.question)
        if len(one & other) >= 0.8 * len(one | other):
            return True
        alike = max(overlap(new.question, old.question), overlap(old.question, new.question)) >= 0.4
        if alike and any(holds(a, old.answer) or holds(old.answer[0], [a]) for a in new.answer):
            return True
    return False


def _new(
    vault: Vault, model: Model | None, known: list[GoldenQuestion], failures: list[str]
) -> Iterator[GoldenCandidate]:
    today, settings = clock.today(), golden_settings(vault.home)
    earlier = [a for a in answers(vault.home, "proposed") if a.answer == vault.key]
    room = MOST_A_NIGHT - sum(a.at.astimezone().date() == today for a in earlier)
    used = {answer.item for answer in earlier}
    for tried, source in enumerate(_sources(vault, settings.lapse_days, used)):
        if room <= 0:
            return
        asked = _by_model(source, model, failures) if model and tried < MOST_MODEL_CALLS else None
        draft = asked or _by_code(source)
        if draft and not _is_duplicate(draft, known) and _tests_finding(vault, draft, source):
            known.append(draft)
            room -= 1
            yield replace(
                draft,
                tier=Tier.INDEX if source.is_index_row else Tier.SEARCH,
                expires=_expiry(draft.answer[0], today, settings.expire_days),
                source=f"{source.note.file}:{source.line.number}",
                fact=source.fact,
                proposed=today,
            )


def _tests_finding(vault: Vault, draft: GoldenCandidate, source: FiledFact) -> bool:
    """It must pass today, and miss if the fact were lost: no other line of the note may answer."""
    lines = enumerate(source.note.lines, start=1)
    if draft.is_answered_in("\n".join(text for n, text in lines if n != source.line.number)):
        return False
    return search(vault, draft.question).notes[:1] == [source.note.file]


def _sources(vault: Vault, days: int, used: set[str]) -> Iterator[FiledFact]:
    """Facts that were filed lately, are still in their note and gave no candidate. Newest first."""
    filed = [(at, fact.file, fact.written) for at, fact in departures(vault, echoed=True)]
    by_hand = [a for a in answers(vault.home, FILED_BY_HAND) if a.answer == vault.key]
    filed += [(a.at, a.detail["file"], a.detail["written"]) for a in by_hand]
    notes: dict[str, Note] = {}
    for at, file, written in sorted(filed, key=lambda fact: fact[0])[::-1]:
        if clock.age(at) > timedelta(days=days) or is_history(file) or Path(file).is_absolute():
            continue
        with suppress(MusterError):
            note = notes[file] = notes.get(file) or read_note(vault, file)
            for source in (FiledFact(note, line) for line in note.body() if line.text == written):
                if _fact_id(source.fact) not in used and len(source.fact) <= MAX_FACT_CHARACTERS:
                    yield source


def _by_code(source: FiledFact) -> GoldenCandidate | None:
    names = [source.note.title, source.note.name, *source.note.aliases]
    blank = blanked(source.fact, names)
    return blank and GoldenCandidate(question=blank[0], answer=(blank[1],))


def _by_model(source: FiledFact, model: Model, failures: list[str]) -> GoldenCandidate | None:
    def checked(written: QuestionReply) -> GoldenCandidate:
        question, answer = " ".join(written.question.split()), (str(written.answer).strip(),)
        if not holds(source.fact, answer):
            raise ValueError("its answer is not in the fact")
        if holds(question, answer):
            raise ValueError("its question gives the answer away")
        return GoldenCandidate(question=question, answer=answer, by=model.name)

    prompt = Path(__file__).with_name("propose-question.md")
    try:
        return checked(
            model.ask(prompt, QuestionReply, checked, note=source.note.title, fact=source.fact)
        )
    except ModelFailed as error:
        if error.message not in failures:
            failures.append(error.message)
        return None


def _expiry(answer: str, today: date, days: int) -> date:
    """A question about a coming day is good until that day."""
    usual, coming = today + timedelta(days=days), []
    for _, _, named in dates(answer):
        for year in [named.year] if named.year else [today.year, today.year + 1]:
            with suppress(ValueError):
                coming.append(date(year, named.month, named.day))
    return min([usual, *(day for day in coming if day > today)])


def _answered_by_its_note(vault: Vault, candidate: GoldenCandidate) -> bool:
    path = vault.root / candidate.file
    if is_history(candidate.file) or not path.resolve().is_relative_to(vault.root):
        return False
    try:
        return candidate.is_answered_in(read_note(vault, candidate.file).document.text)
    except MusterError:
        return False


def _fact_id(fact: str) -> str:
    return text_id(fact, 16)
