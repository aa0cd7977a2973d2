"""The clause form: three lines to edit, beside the facts, the gates and the closest entries."""

from collections.abc import Callable
from dataclasses import replace

from muster.base.home import Home
from muster.base.model import find_model
from muster.ledger import filing, life
from muster.ledger.book import Listed
from muster.ledger.entry import Cues, Severity, cue_list
from muster.ledger.ledger import Scope
from muster.ledger.places import for_all_projects
from muster.ledger.proposals import Proposal
from muster.lessons.drafts import Draft, model_draft
from muster.lessons.gates import Gates
from muster.review.clause_steps import lesson_fields, settle, stop, typed_lesson
from muster.review.clause_views import closest_section, cues_section, gates_section
from muster.review.item import Field, Form, Section, Step, Values, section

OBSERVATION, PERMANENT = "observation, until seen again", "clause: make this permanent"
HIGH = {f"clause, severity: {kind.replace('-', ' ')}": kind for kind in Severity}
HERE, ALWAYS, EVERYWHERE = (
    "where it fits",
    "always in this project",
    "in all projects, where it fits",
)


def draft_form(home: Home, draft: Draft) -> Form:
    start = draft.proposal
    gates, books = Gates(home, start), filing.books_for(home, start)

    def typed(values: Values) -> Proposal:
        everywhere = values["carry"] == EVERYWHERE
        return replace(
            start,
            ledger=for_all_projects(home) if everywhere else start.ledger,
            lesson=typed_lesson(values),
            cues=_typed_cues(values),
            severity=HIGH.get(values["keep"]),
            permanent=values["keep"] == PERMANENT,
        )

    def aside(values: Values) -> list[Section]:
        facts = [section(f"OBSERVED, {start.source}", *draft.facts)] if draft.facts else []
        proposal = typed(values)
        close = filing.close_entries(books, proposal.lesson)
        return [*facts, gates_section(gates.findings(proposal)), closest_section(close)]

    keep = next((label for label, kind in HIGH.items() if kind is start.severity), "")
    keeps = (PERMANENT, *HIGH) if len(start.sessions) > 1 else (OBSERVATION, PERMANENT, *HIGH)
    keep = keep or (PERMANENT if start.skips_observation else OBSERVATION)
    carries = (
        (EVERYWHERE,) if start.ledger.scope is Scope.EVERYWHERE else (HERE, ALWAYS, EVERYWHERE)
    )
    fields = (
        *lesson_fields(start.lesson),
        Field("keep", "Keep as", keep, "Only a clause is carried into tasks.", options=keeps),
        *_cue_fields(start.cues, carries),
    )
    return Form(
        "What should the agent learn?",
        fields,
        lambda values: settle(home, typed(values), gates),
        aside,
        _ask_the_model(home, draft),
    )


def entry_form(home: Home, one: Listed) -> Form:
    sightings = one.record.sightings if one.record else ()
    start = Proposal(one.book.ledger, one.entry.lesson, "", sightings, one.cues)
    gates = Gates(home, start)

    def typed(values: Values) -> Proposal:
        return replace(start, lesson=typed_lesson(values), cues=_typed_cues(values))

    def submit(values: Values) -> Step:
        new = typed(values)
        if new.lesson != start.lesson:
            gates.require(new)
        plan = life.reword(home, one.again(home), new.lesson, new.cues)
        return stop(home, plan, cues_section(new.cues))

    carries = (EVERYWHERE,) if start.ledger.scope is Scope.EVERYWHERE else (HERE, ALWAYS)
    return Form(
        f"Edit {one.label}",
        (*lesson_fields(start.lesson), *_cue_fields(start.cues, carries)),
        submit,
        lambda values: [gates_section(gates.findings(typed(values)))],
        _ask_the_model(home, Draft(start)),
    )


def _cue_fields(cues: Cues, carries: tuple[str, ...]) -> tuple[Field, ...]:
    return (
        Field("carry", "Carry", ALWAYS if cues.always else carries[0], options=carries),
        Field(
            "words", "Words", ", ".join(cues.words), "Carry it when a request says one of these."
        ),
        Field("paths", "Paths", ", ".join(cues.paths), "Or the agent touches one: src/api/*.py"),
        Field("commands", "Commands", ", ".join(cues.commands), "Or the agent runs one: git push"),
    )


def _typed_cues(values: Values) -> Cues:
    words, paths, commands = (cue_list(values[name]) for name in ("words", "paths", "commands"))
    return Cues(words, paths, commands, always=values["carry"] == ALWAYS)


def _ask_the_model(home: Home, draft: Draft) -> tuple[str, Callable[[Values], Values]] | None:
    if (model := find_model(home)) is None:
        return None

    def fill(values: Values) -> Values:
        lesson = model_draft(home, draft, typed_lesson(values))
        return {**values, "when": lesson.when, "dont": lesson.dont, "instead": lesson.instead}

    return f"Ask {model.name}", fill
