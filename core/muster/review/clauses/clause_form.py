"""The clause form: the three lines, when and where it applies, and its cues, beside the gates."""

from collections.abc import Callable
from dataclasses import replace

from muster.base.home import Home
from muster.ledger import changing
from muster.ledger.changing import ClauseProposal
from muster.ledger.entry import Cues, Severity, cue_list
from muster.ledger.ledger_places import for_all_projects
from muster.ledger.reading import LedgerScope, Listed
from muster.lessons.drafts import ClauseDraft, model_draft
from muster.lessons.gates import GateGrade, Gates
from muster.model.client import find_model
from muster.review.clauses.to_confirm_stop import (
    lesson_fields,
    places_to_choose,
    settle,
    stop,
    typed_lesson,
)
from muster.review.clauses.views import closest_section, cues_section, gates_section
from muster.review.item import Field, Form, Line, Section, Step, Tone, Values, section

OBSERVATION = "once the mistake is seen again"
PERMANENT = "from now on: make this permanent"
HIGH = {
    "from now on: it passed fake data off as real": Severity.FAKE_DATA,
    "from now on: it hid or disabled a feature": Severity.HIDDEN_FEATURE,
    "from now on: it weakened or deleted tests": Severity.WEAKENED_TESTS,
    "from now on: it lost or corrupted data": Severity.DATA_LOSS,
    "from now on: it got security wrong": Severity.SECURITY,
    "from now on: it broke what it was told to keep": Severity.BROKEN_PRESERVE,
    "from now on: it did only the front end": Severity.FRONTEND_ONLY,
    "from now on: something else as severe": Severity.HIGH,
}

HERE = "this project's tasks that it fits"
ALWAYS = "every task in this project"
EVERYWHERE = "any project's tasks that it fits"

_NOTHING_SPECIFIC = "No check or file of this project explains it, so the wording is yours."


def draft_form(home: Home, draft: ClauseDraft) -> Form:
    start = draft.proposal
    gates, ledgers = Gates(home, start), changing.ledgers_for(home, start)
    facts = [section(f"Observed, {start.source}", *draft.facts)] if draft.facts else []
    places = places_to_choose(home, start)

    def typed(values: Values) -> ClauseProposal:
        return replace(
            _reworded(start, values),
            ledger_id=for_all_projects(home) if values["tasks"] == EVERYWHERE else start.ledger_id,
            severity=HIGH.get(values["start"]),
            permanent=values["start"] == PERMANENT,
        )

    def submit(values: Values) -> Step:
        return settle(home, typed(values), gates, places.get(values.get("place", "")))

    def aside(values: Values) -> list[Section]:
        proposal = typed(values)
        if facts and not proposal.lesson.text.strip():
            return [section("", Line(_NOTHING_SPECIFIC, Tone.QUIET)), *facts]
        findings = gates.findings(proposal)
        closest = closest_section(changing.close_entries(ledgers, proposal.lesson))
        # A small screen shows only the top.
        failed = findings[-1].standing is GateGrade.FAILED
        top = [gates_section(findings), *facts] if failed else [*facts, gates_section(findings)]
        return [*top, closest]

    # A draft that names the project's own check has no need of a second sighting.
    proven = bool(start.sightings and not start.id and not draft.is_blank)
    place = Field("place", "Keep the lessons", hint="Asked once.", options=tuple(places))
    fields = (
        *lesson_fields(start.lesson),
        _start_field(replace(start, permanent=start.permanent or proven)),
        *([replace(place, value=place.options[0])] if places else []),
        _tasks_field(start, EVERYWHERE),
        *_cue_fields(start.cues),
    )
    return Form("What should the agent learn?", fields, submit, aside, _ask_the_model(home, draft))


def entry_form(home: Home, one: Listed) -> Form:
    sightings = one.record.sightings if one.record else ()
    start = ClauseProposal(one.ledger.id, one.entry.lesson, "", sightings, one.cues)
    gates = Gates(home, start)

    def save(values: Values) -> Step:
        new = _reworded(start, values)
        if new.lesson != start.lesson:
            gates.require(new)
        plan = changing.reword(home, one.again(home), new.lesson, new.cues)
        return stop(home, plan, cues_section(new.cues))

    return Form(
        f"Edit {one.label}",
        (*lesson_fields(start.lesson), _tasks_field(start), *_cue_fields(start.cues)),
        save,
        lambda values: [gates_section(gates.findings(_reworded(start, values)))],
        _ask_the_model(home, ClauseDraft(start)),
    )


def _start_field(start: ClauseProposal) -> Field:
    severe = [label for label, kind in HIGH.items() if kind is start.severity]
    value = severe[0] if severe else PERMANENT if start.skips_observation else OBSERVATION
    waits = (OBSERVATION,) if len(start.sessions) < 2 else ()
    hint = "Until then it is only written down." if value == OBSERVATION else ""
    return Field("start", "Tell the agent", value, hint, options=(*waits, PERMANENT, *HIGH))


def _tasks_field(start: ClauseProposal, *more: str) -> Field:
    options = (
        (EVERYWHERE,) if start.ledger_id.scope is LedgerScope.EVERYWHERE else (HERE, ALWAYS, *more)
    )
    value = ALWAYS if start.cues.always else options[0]
    return Field("tasks", "In which tasks", value, options=options)


def _cue_fields(cues: Cues) -> tuple[Field, ...]:
    return (
        Field("words", "Or a request says", ", ".join(cues.words), "Such as: invoice, refund"),
        Field("paths", "Or the agent touches", ", ".join(cues.paths), "Such as: src/api/*.py"),
        Field("commands", "Or the agent runs", ", ".join(cues.commands), "Such as: git push"),
    )


def _reworded(start: ClauseProposal, values: Values) -> ClauseProposal:
    words, paths, commands = (cue_list(values[name]) for name in ("words", "paths", "commands"))
    cues = Cues(words, paths, commands, always=values["tasks"] == ALWAYS)
    return replace(start, lesson=typed_lesson(values), cues=cues)


def _ask_the_model(home: Home, draft: ClauseDraft) -> tuple[str, Callable[[Values], Values]] | None:
    if (model := find_model(home)) is None:
        return None

    def fill(values: Values) -> Values:
        lesson = model_draft(home, draft, typed_lesson(values))
        return {**values, "when": lesson.when, "dont": lesson.dont, "instead": lesson.instead}

    return f"Ask {model.name}", fill
