"""The three tiers: their table above the Eval pane, and an item for each one that has fallen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.golden.curation import accept_fall, open_falls
from muster.golden.questions import GoldenQuestion, Tier, load_questions
from muster.golden.result import QuestionResult
from muster.golden.trends import Fall, Record, read_record
from muster.review.eval.questions_items import TIER_READS, question_choices, question_sections
from muster.review.item import (
    Choice,
    Done,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Urgency,
    section,
)
from muster.triage.tier_table import tier_heading, tier_row
from muster.vault.folder import Vault, configured_vault


def _items(home: Home) -> list[Item]:
    if not (vault := configured_vault(home)) or not (record := read_record(vault)):
        return []
    questions = load_questions(vault.root)
    by_key = {question.key: question for question in questions}
    return [
        _item(vault, record, tier, fall, [(by_key[result.key], result) for result in fall.lost])
        for tier, fall in open_falls(vault, record, questions).items()
    ]


def _item(
    vault: Vault,
    record: Record,
    tier: Tier,
    fall: Fall,
    lost: list[tuple[GoldenQuestion, QuestionResult]],
) -> Item:
    drop = f"fell from {fall.since.score(tier)} to {record.runs[-1].score(tier)}"

    def detail() -> list[Section]:
        since = (
            f"Since {clock.when(fall.since.at)}, {count(len(lost), 'question')} stopped passing."
        )
        sections = [section(f"The {tier} tier {drop}", f"It reads {TIER_READS[tier]}. {since}")]
        for question, result in lost:
            seen = (Line(f"read: {line}", Tone.QUIET, clip=True) for line in result.retrieved)
            answer, cause = f"Answer: {' | '.join(question.answer)}", f"✗ {result.why}"
            sections.append(
                section(question.id, question.question, answer, Line(cause, Tone.BAD), *seen)
            )
        return sections

    noted = Choice(
        "y", "Noted", lambda: Done(accept_fall(vault, record, tier)), "Measure falls from here on."
    )
    shared = [choice for choice in question_choices(vault, *lost[0]) if choice.key != "y"]
    mend = [replace(choice, run=partial(_for_one, vault, choice, lost)) for choice in shared]
    asks = "Which is out of date: the note or the question?"
    return Item(
        tier, f"{tier} test {drop}", asks, detail, (*mend, noted), Urgency.HIGH, can_wait=True
    )


def _for_one(
    vault: Vault, choice: Choice, lost: list[tuple[GoldenQuestion, QuestionResult]]
) -> Step:
    def run(question: GoldenQuestion, result: QuestionResult) -> Callable[[], Step]:
        return next(c.run for c in question_choices(vault, question, result) if c.key == choice.key)

    if len(lost) == 1:
        return run(*lost[0])()
    options = (
        Option(one_line(one[0].question), run(*one), tuple(question_sections(*one))) for one in lost
    )
    return Pick(f"{choice.label}: for which question?", tuple(options))


def _overview(home: Home) -> list[Line]:
    vault = configured_vault(home)
    record = read_record(vault) if vault else None
    if not record:
        return []
    lines = [Line(tier_heading(record), Tone.QUIET, clip=True)]
    for tier in Tier:
        tone = Tone.BAD if record.change(tier) < 0 else Tone.PLAIN
        lines.append(Line(tier_row(record, tier), tone, clip=True))
    return lines


def _actions(home: Home) -> list[Choice]:
    from muster.model.client import find_model

    vault = configured_vault(home)
    # With a model a run takes minutes, and is left to the night or `muster eval`.
    if not vault or not load_questions(vault.root) or find_model(home):
        return []
    return [Choice("t", "Test now", partial(_test, vault), "Ask every test question again.")]


def _test(vault: Vault) -> Done:
    from muster.golden.evaluate import evaluate

    run = evaluate(vault)
    return Done(", ".join(f"{tier} {run.score(tier)}" for tier in Tier), mark="")


KIND = Kind(
    "tier",
    ("test of your notes got worse", "tests of your notes got worse"),
    "See why",
    _items,
    seconds=30,
    overview=_overview,
    actions=_actions,
)
