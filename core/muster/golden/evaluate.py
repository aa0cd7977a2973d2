"""One run of the eval: every golden question, each through its own tier."""

from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from muster.base import clock
from muster.base.text import count, one_line
from muster.base.words import terms
from muster.golden import trends
from muster.golden.answers import holds
from muster.golden.causes import old_answer_back, with_cause
from muster.golden.passages import Passage, VaultReading
from muster.golden.questions import GoldenQuestion, Tier, load_questions
from muster.golden.result import CODE, EvalScore, Grade, QuestionResult
from muster.model.client import Model, ModelFailed
from muster.vault.folder import Vault
from muster.vault.search.ask import Cited, searching

MAX_PROMPT_CHARACTERS = 60_000
MAX_ANSWER_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class EvalRun:
    grader: str
    results: list[QuestionResult]
    unwritten_index: bool = False
    """There was no index on disk, so the index tier read what `muster index` would write."""

    def score(self, tier: Tier) -> EvalScore:
        return EvalScore.of(result.grade for result in self.results if result.tier is tier)

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(r.why for r in self.results if r.grade is Grade.UNGRADED))


@dataclass(frozen=True, slots=True)
class AnswerReply:
    answer: str | int | float | None


def evaluate(vault: Vault, model: Model | None = None) -> EvalRun:
    """Grade and record the vault's questions. Nothing in the vault is written."""
    grader = f"model {model.name}" if model else CODE
    if not (questions := load_questions(vault.root)):
        return EvalRun(grader, [])
    with searching(vault) as searcher:
        reader = VaultReading(vault, searcher)
        results = [_graded(question, reader, model) for question in questions]
    trends.record(vault, grader, results)
    reads_index = any(question.tier is Tier.INDEX for question in questions)
    return EvalRun(grader, results, reads_index and not reader.written_index.rows)


def _graded(question: GoldenQuestion, reader: VaultReading, model: Model | None) -> QuestionResult:
    result = QuestionResult(question.id, question.key, question.question, question.tier, Grade.MISS)
    if question.expired(clock.today()):
        return replace(result, grade=Grade.EXPIRED, why=f"It expired on {question.expires}.")
    passage = reader.passage(question, whole_index=model is not None)
    if model:
        passage = _fitted(passage, question)
    likeliest = _likeliest(passage, question)
    result = replace(result, retrieved=_glimpse(passage, likeliest, question))
    if came_back := old_answer_back(result, question, passage, reader):
        return came_back
    try:
        said = _answer(model, question, passage) if model and passage.lines else None
    except ModelFailed as error:
        return replace(result, grade=Grade.UNGRADED, why=error.message)
    result = replace(result, said=said)
    if not (holds(said or "", question.answer) if model else question.is_answered_in(passage.text)):
        return with_cause(result, question, passage, reader)
    found = next((line for line in likeliest if question.is_answered_in(line.text)), likeliest[0])
    return replace(result, grade=Grade.PASS, file=found.file, line=found.line)


def _likeliest(passage: Passage, question: GoldenQuestion) -> list[Cited]:
    if question.tier is Tier.INDEX:
        return passage.lines
    wanted = terms(question.question)
    return sorted(passage.lines, key=lambda x: (x.text[0] == "#", -len(wanted & terms(x.text))))


def _glimpse(passage: Passage, likeliest: list[Cited], question: GoldenQuestion) -> tuple[str, ...]:
    """Enough of a passage for a person to see what the tier had to go on."""
    apt = [line for line in likeliest[:3] if terms(line.text) & terms(question.question)]
    shown = [f"{line.file}:{line.line}  {one_line(line.text)}" for line in apt]
    if passage.files and (question.tier is Tier.DEEP or not apt):
        shown.append(f"{count(len(passage.files), 'file')}: {', '.join(passage.files)}")
    return tuple(shown)


def _fitted(passage: Passage, question: GoldenQuestion) -> Passage:
    """As much as one prompt holds: the likeliest lines, in their own order."""
    room, kept = MAX_PROMPT_CHARACTERS, set()
    for line in _likeliest(passage, question):
        if len(line.text) < room:
            room -= len(line.text) + 1
            kept.add(line)
    return Passage([line for line in passage.lines if line in kept])


def _answer(model: Model, question: GoldenQuestion, passage: Passage) -> str:
    def check(reply: AnswerReply) -> None:
        # Otherwise a model could pass by repeating the notes.
        if len(str(reply.answer)) > MAX_ANSWER_CHARACTERS + max(map(len, question.answer)):
            raise ValueError("its answer is a passage, not a few words")

    notes = "\n\n".join(
        "\n".join([f"file: {file}", *(line.text for line in lines)])
        for file, lines in groupby(passage.lines, key=lambda line: line.file)
    )
    prompt = Path(__file__).with_name("answer-question.md")
    reply = model.ask(prompt, AnswerReply, check, notes=notes, question=question.question)
    return "" if reply.answer is None else str(reply.answer)
