"""From a worded draft to the confirm stop: merge first, then where it lives, then the diff."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from muster.base.home import Home
from muster.base.text import one_line
from muster.ledger import changing
from muster.ledger.changing import MOVED_ON, ClauseProposal, LedgerPlan
from muster.ledger.entry import EntryState, Lesson
from muster.ledger.reading import Ledger, LedgerId, Listed
from muster.lessons.gates import Gates
from muster.review.clauses.views import cues_section, gates_section, lesson_section
from muster.review.item import (
    Confirm,
    Done,
    Field,
    Form,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Values,
    diff_section,
    section,
)

IN_REPOSITORY = "In the repository, where your team can read it"
PRIVATELY = "Privately, in Muster's folder"


def stop(
    home: Home, plan: LedgerPlan, *more: Section, then: Callable[[], Step] | None = None
) -> Confirm:
    """The confirm stop. Every write from the app goes through here."""

    def accept() -> Step:
        plan.apply(home)
        return then() if then else Done(f"{plan.summary}. {_effect(home, plan)}".strip())

    sections = [diff_section(home, plan.change)] if plan.change else []
    if plan.unseen:
        sections.append(section("It will read", *plan.unseen))
    return Confirm(plan.question, (*sections, *more), accept)


def _effect(home: Home, plan: LedgerPlan) -> str:
    from muster.setup.hooks.hook_status import ever_installed

    if plan.records and plan.records[0].state is EntryState.CLAUSE and not ever_installed(home):
        return "No agent is told until you run `muster hooks install`."
    return plan.effect


def lesson_fields(lesson: Lesson) -> tuple[Field, ...]:
    return (
        Field("when", "WHEN", lesson.when, "The kind of situation, not this one case."),
        Field("dont", "DON'T", lesson.dont, "What the agent was seen to do."),
        Field("instead", "INSTEAD", lesson.instead, "A step that someone could check."),
    )


def typed_lesson(values: Values) -> Lesson:
    return Lesson.typed(values["when"], values["dont"], values["instead"])


def places_to_choose(home: Home, proposal: ClauseProposal) -> dict[str, LedgerId]:
    """By label. Empty unless this is a project's first write, and it has a choice."""
    places = changing.undecided_places(home, proposal)
    return dict(zip((IN_REPOSITORY, PRIVATELY), places, strict=True)) if len(places) > 1 else {}


def settle(
    home: Home, proposal: ClauseProposal, gates: Gates, place: LedgerId | None = None
) -> Step:
    """The shortest way from here to the stop. `place` is one of `places_to_choose`."""
    gates.require(proposal)
    close = changing.close_entries(changing.ledgers_for(home, proposal), proposal.lesson)
    apart = partial(_apart, home, proposal, gates, place)
    if not close:
        return apart()
    options = [_merge_option(home, proposal, gates, one) for one, _ in close]
    best = close[0][0]
    reword = partial(_merge_reworded, home, proposal, gates, best)
    options += [
        Option(f"Merge into {best.label}, and reword it to cover both", reword, _shown(best)),
        Option("Keep apart: it is a different lesson", apart),
    ]
    draft = lesson_section("The new lesson", proposal.lesson)
    return Pick("Is this a lesson that the ledger already has?", tuple(options), (draft,))


def _merge_option(home: Home, proposal: ClauseProposal, gates: Gates, one: Listed) -> Option:
    effect = "same session, so it counts once"
    if changing.new_sightings(one, proposal):
        effect = (
            "it becomes a clause" if one.entry.state is EntryState.OBSERVATION else "seen again"
        )
    elif proposal.skips_observation and one.entry.state is EntryState.OBSERVATION:
        effect = "it becomes a clause"
    run = partial(_merge, home, proposal, gates, one, None)
    return Option(f"Merge into {one.label}: {effect}", run, _shown(one))


def _shown(one: Listed) -> tuple[Section, ...]:
    return (lesson_section(one.label, one.entry.lesson),)


def _merge(
    home: Home, proposal: ClauseProposal, gates: Gates, one: Listed, lesson: Lesson | None
) -> Step:
    def plan() -> LedgerPlan:
        return changing.merge(home, one.again(home), proposal, lesson)

    gates.require(replace(proposal, lesson=lesson or proposal.lesson))
    return _stop_with_room(home, proposal, gates, plan)


def _merge_reworded(home: Home, proposal: ClauseProposal, gates: Gates, one: Listed) -> Step:
    return Form(
        f"Reword {one.label} to cover both",
        lesson_fields(one.entry.lesson),
        lambda values: _merge(home, proposal, gates, one, typed_lesson(values)),
        lambda values: [lesson_section("The new lesson", proposal.lesson)],
    )


def _apart(home: Home, proposal: ClauseProposal, gates: Gates, place: LedgerId | None) -> Step:
    def write(chosen: LedgerId | None) -> Step:
        plan = partial(changing.keep_apart, home, proposal, chosen)
        return _stop_with_room(home, proposal, gates, plan)

    places = places_to_choose(home, proposal)
    if not places:
        return write(next(iter(changing.undecided_places(home, proposal)), None))
    if place:
        return write(place)
    options = (
        Option(label, partial(write, ledger_id), (section("", home.short(ledger_id.path)),))
        for label, ledger_id in places.items()
    )
    asked_once = section("", Line("Asked once. A ledger never holds log text.", Tone.QUIET))
    return Pick("Where should this project's ledger live?", tuple(options), (asked_once,))


def _stop_with_room(
    home: Home, proposal: ClauseProposal, gates: Gates, make: Callable[[], LedgerPlan]
) -> Step:
    try:
        plan = make()
    except changing.LedgerFull as full:
        return _make_room(home, full.ledger, partial(_stop_with_room, home, proposal, gates, make))
    record = plan.records[0]
    judged = replace(proposal, lesson=record.lesson, cues=record.cues)
    more = [gates_section(gates.findings(judged)), cues_section(record.cues)]
    if proposal.ledger_moved_on:
        more.insert(0, section("", Line(MOVED_ON, Tone.WARN)))
    return stop(home, plan, *more)


def _make_room(home: Home, ledger: Ledger, then: Callable[[], Step]) -> Pick:
    def retire(one: Listed) -> Step:
        return stop(home, changing.retire(one), then=then)

    kept, other = changing.closest_two(ledger)
    merge = partial(join_form, home, kept, other, then)
    label = f"Merge the closest two, {kept.label} and {other.label}"
    options = [Option(label, merge, _shown(kept) + _shown(other))]
    for one in sorted(ledger.clauses, key=lambda one: (not one.entry.stale, one.entry.seen)):
        label = f"Retire {one.label}: {one_line(one.entry.lesson.when, 60)}"
        options.append(Option(label, partial(retire, one), _shown(one)))
    return Pick(f"The ledger holds {len(ledger.clauses)} clauses. Make room first", tuple(options))


def join_form(
    home: Home, kept: Listed, other: Listed, then: Callable[[], Step] | None = None
) -> Form:
    return Form(
        f"One wording for {kept.label} and {other.label}",
        lesson_fields(kept.entry.lesson),
        lambda values: stop(home, changing.join(kept, other, typed_lesson(values)), then=then),
        lambda values: _shown(other),
    )
