"""Golden questions. One that has expired, or missed three nights running, needs the person."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import one_line
from muster.golden import curation
from muster.golden.questions import GOLDEN_FILE, GoldenQuestion, Tier, golden_file, load_questions
from muster.golden.result import Grade, QuestionResult
from muster.golden.trends import Record, read_record
from muster.review.item import (
    Choice,
    Done,
    Edit,
    Field,
    Form,
    Item,
    Kind,
    Line,
    Section,
    Tone,
    Urgency,
    Values,
    section,
)
from muster.review.marks import Mark
from muster.vault.folder import Vault, configured_vault

NIGHTS_MISSED = 3

TIER_READS = {
    Tier.INDEX: "only the generated indexes",
    Tier.SEARCH: "one search and the note it points to",
    Tier.DEEP: "several notes, their links and history",
}
_VERDICTS = {
    Grade.PASS: (Mark.GOOD, Tone.GOOD),
    Grade.MISS: (Mark.BAD, Tone.BAD),
    Grade.EXPIRED: (Mark.CARE, Tone.WARN),
    Grade.UNGRADED: ("!", Tone.WARN),
}


def _items(home: Home) -> list[Item]:
    if not (vault := configured_vault(home)) or not (questions := load_questions(vault.root)):
        return []
    record = read_record(vault)
    ranked = [_ranked_item(vault, question, record) for question in questions]
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]


def _ranked_item(vault: Vault, question: GoldenQuestion, record: Record | None) -> tuple[int, Item]:
    result = record.results.get(question.key) if record else None
    rank, urgency, state, asks = 5, Urgency.NONE, "untested", "Not tested yet"
    if question.expired(clock.today()):
        rank, urgency, state = 1, Urgency.NORMAL, "expired"
        asks = f"It expired on {question.expires}. Is the answer still true?"
    elif record and result and result.grade is not Grade.EXPIRED:
        state, asks = result.grade, "The last test of this question"
        rank = 4 if result.grade is Grade.PASS else 3
        if (nights := record.nights_missed(result)) >= NIGHTS_MISSED:
            rank, urgency, state = 0, Urgency.HIGH, f"missed {nights} nights"
            asks = "Which is out of date: the note or the question?"
        elif record.flipped(result):
            rank, state = 2, "now passes" if result.grade is Grade.PASS else "now misses"
    return rank, Item(
        question.id,
        f"{state}: {one_line(question.question)}",
        asks,
        lambda: question_sections(question, result),
        question_choices(vault, question, result),
        urgency,
        can_wait=urgency is not Urgency.NONE,
    )


def question_sections(question: GoldenQuestion, result: QuestionResult | None) -> list[Section]:
    expiry = f" · expires {question.expires}" if question.expires else ""
    sections = [
        section(
            f"{question.tier} tier: {TIER_READS[question.tier]}",
            question.question,
            f"Answer: {' | '.join(question.answer)}",
            *(f"Replaced, and must not come back: {old}" for old in question.old_answer),
            Line(f"{question.id}{expiry}", Tone.QUIET),
        )
    ]
    if result and result.grade is not Grade.EXPIRED:
        glyph, tone = _VERDICTS[result.grade]
        lines = [Line(f"{glyph} {result.why or f'Found at {result.file}:{result.line}.'}", tone)]
        if result.said is not None:
            lines.append(Line("The model said: " + (result.said or "I don't know")))
        sections.append(section("Cause" if result.cause else "Result", *lines))
        sections.append(section("What was retrieved", *result.retrieved or ["Nothing."]))
    return sections


def question_choices(
    vault: Vault, question: GoldenQuestion, result: QuestionResult | None
) -> tuple[Choice, ...]:
    name = question.id

    def change() -> Form:
        return question_form("Edit the question", question, partial(curation.edit, vault, name))

    def extend() -> Done:
        return Done(curation.extend(vault, name))

    def retire() -> Done:
        return Done(curation.retire(vault, name), Mark.DROPPED)

    return (
        *([Choice("y", "Extend", extend, "The answer is still true.")] if question.expires else []),
        Choice("e", "Edit", change, "Change its answer, words, tier or expiry."),
        Choice("o", "Open", lambda: open_note(vault, question, result), "Open the note."),
        Choice("x", "Retire", retire, "Stop asking it."),
    )


def open_note(vault: Vault, question: GoldenQuestion, result: QuestionResult | None) -> Edit:
    """The likeliest place to mend: the result's, the source's, or what a search finds."""
    from muster.vault.search.ask import search

    file, _, line = question.source.partition(":")
    places = [(result.file, result.line)] if result else []
    places.append((file, int(line) if line.isdecimal() else 1))
    places += [(cited.file, cited.line) for cited in search(vault, question.question).lines]
    for file, number in places:
        path = vault.root / file
        if path.is_file() and path.resolve().is_relative_to(vault.root):
            return Edit(path, number)
    return Edit(vault.root / GOLDEN_FILE, golden_file(vault.root).line(question.id))


def question_form(title: str, old: GoldenQuestion | None, save: Callable[..., str]) -> Form:
    lapsed = old is not None and old.expired(clock.today())
    fields = (
        Field(
            "answer",
            "Answer",
            " | ".join(old.answer) if old else "",
            "Put | between answers that all count as right.",
        ),
        Field("question", "Question", old.question if old else ""),
        Field("tier", "Tier", old.tier if old else Tier.SEARCH, options=tuple(Tier)),
        Field(
            "expires",
            "Expires",
            str(old.expires) if old and old.expires and not lapsed else "",
            "Such as 2027-01-15. Empty: never.",
        ),
    )
    if old is None:
        fields = (fields[1], fields[0], *fields[2:])
    return Form(title, fields, lambda values: Done(save(**_typed(values))))


def _typed(values: Values) -> dict[str, Any]:
    expires = values["expires"].strip()
    try:
        until = date.fromisoformat(expires) if expires else None
    except ValueError:
        raise MusterError(f"{expires!r} is not a date", hint="Write it as 2027-01-15.") from None
    return {
        "question": values["question"].strip(),
        "answer": tuple(filter(None, map(str.strip, values["answer"].split("|")))),
        "tier": Tier(values["tier"]),
        "expires": until,
    }


def _actions(home: Home) -> list[Choice]:
    if not (vault := configured_vault(home)):
        return []
    form = question_form("A new test question", None, partial(curation.add, vault))
    return [Choice("a", "Add", lambda: form, "Write a test question.")]


def _empty(home: Home) -> str:
    if configured_vault(home) is None:
        return (
            "This would test nightly that an agent still finds the facts in your notes.\n"
            "Start with any folder of Markdown: muster init --vault DIR"
        )
    return "No test questions yet. Press a to write one that your notes should be able to answer."


KIND = Kind(
    "question",
    ("test question needs mending", "test questions need mending"),
    "Mend",
    _items,
    seconds=20,
    actions=_actions,
    empty=_empty,
)
