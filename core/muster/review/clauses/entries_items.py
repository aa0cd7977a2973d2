"""Every confirmed entry, and the clauses that need another look."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.decisions.record import Answer, decide, latest
from muster.detect.findings import findings_db
from muster.history.store import get_turn
from muster.ledger import changing, ledger_places
from muster.ledger.changing import ClauseProposal
from muster.ledger.entry import EntryState, Lesson
from muster.ledger.reading import Confirmed, LedgerId, Listed, readable_ledgers
from muster.lessons import drafts
from muster.lessons.recurrence import Concern, Repeat, concerns, judge_repeat, outcome
from muster.review.clauses.clause_form import draft_form, entry_form
from muster.review.clauses.to_confirm_stop import join_form, stop
from muster.review.clauses.views import cues_section, lesson_section, project_of, where
from muster.review.conversation import conversation_page, place_of
from muster.review.item import (
    Choice,
    Done,
    Edit,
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
from muster.review.marks import Mark
from muster.setup.hooks.hook_status import ever_installed

_ORDER = list(EntryState)
_NO_HOOKS = "lessons-without-hooks"


def draft_from_claim(home: Home, turn_id: str) -> Step:
    return draft_form(home, drafts.draft_from_claim(home, turn_id))


def items(home: Home) -> list[Item]:
    ledgers, _ = readable_ledgers(home)
    listed = [one for ledger in ledgers for one in ledger.listed if not one.adoptable]
    found = concerns(home, [one.record for one in listed if one.record])
    for one in listed:
        if one.entry.stale and one.entry.state is EntryState.CLAUSE:
            found.setdefault(one.ref, Concern("overridden twice, so marked stale"))
    listed.sort(key=lambda one: (one.ref not in found, _ORDER.index(one.entry.state)))
    unread = [one for one in listed if _is_unread(home, one, found.get(one.ref))]
    found |= {one.ref: replace(found[one.ref], slight=True) for one in unread}
    return [*(_item(home, one, found.get(one.ref)) for one in listed), *_no_hooks(home, unread)]


def _is_unread(home: Home, one: Listed, concern: Concern | None) -> bool:
    """With no hooks, what happened since is no fault of the lesson."""
    return bool(concern and not one.entry.stale) and not ever_installed(home)


def _no_hooks(home: Home, unread: list[Listed]) -> list[Item]:
    def leave() -> Done:
        decide(home, "Left the lessons without hooks", Answer(_NO_HOOKS, _NO_HOOKS, "left"))
        return Done("It will not be said again.", Mark.DROPPED)

    if not unread or latest(home, _NO_HOOKS):
        return []
    detail = [
        section("", "Hooks give your lessons to the agent, and none are installed."),
        section("To install them", "muster hooks install"),
        section("Not given", *(f"{one.label} {one.entry.lesson.when}" for one in unread)),
    ]
    choices = (Choice("n", "Leave", leave, "Do not say it again."),)
    title = "No agent is told your lessons: run muster hooks install"
    return [Item(_NO_HOOKS, title, "Install the hooks?", lambda: detail, choices, can_wait=True)]


def _item(home: Home, one: Listed, concern: Concern | None) -> Item:
    state, when = one.entry.state, one.entry.lesson.when
    question = {
        EntryState.CLAUSE: f"Did {one.label} work?",
        EntryState.OBSERVATION: f"{one.label} is carried once seen again, or made permanent",
        EntryState.RETIRED: f"{one.label} is retired",
    }[state]
    return Item(
        one.ref,
        f"{one.label} {concern.reason}: {when}" if concern else f"{one.label} {when}",
        f"Should {one.label} stay as it is?" if concern else question,
        partial(_detail, home, one, concern),
        _choices(home, one, concern),
        (Urgency.OPTIONAL if concern.slight else Urgency.NORMAL) if concern else Urgency.NONE,
        Mark.DROPPED if state is EntryState.RETIRED else "",
        project_of(one.ledger.id),
        can_wait=concern is not None,
    )


def _choices(home: Home, one: Listed, concern: Concern | None) -> tuple[Choice, ...]:
    source = Choice("o", "Open", partial(_open, home, one, concern), "Read where it came from.")
    if one.entry.state is EntryState.RETIRED:
        return (source,)
    edit = Choice(
        "e", "Edit", partial(entry_form, home, one), "Change its words, or the tasks that it fits."
    )
    retire = Choice(
        "x", "Retire", lambda: stop(home, changing.retire(one)), "Stop telling the agent."
    )
    meaning = "Say whether a caught claim was this clause's mistake."
    record = one.record if one.entry.state is EntryState.CLAUSE else None
    same = (
        [Choice("w", "Worked?", partial(_which, home, record, concern), meaning)] if record else []
    )
    if concern:
        keep = Choice("y", "Keep", partial(_keep, home, one), "It stands; start counting afresh.")
        return keep, edit, retire, source, *same
    merge = Choice("m", "Merge", partial(_merge, home, one), "Make one entry of it and another.")
    if one.entry.state is EntryState.CLAUSE:
        last = Choice("r", "Rule", partial(_rule, home, one), "Write a guard rule from it.")
    else:
        meaning = "Tell the agent from now on."
        last = Choice("p", "Permanent", lambda: stop(home, changing.promote(one)), meaning)
    return edit, retire, merge, last, source, *same


def _which(home: Home, record: Confirmed, concern: Concern | None) -> Pick:
    """Those that were counted are offered too, so that the model's word can be overruled."""
    alike = [*outcome(home, record).unjudged, *(concern.repeats if concern else ())]
    if not alike:
        raise MusterError(f"No caught claim waits to be compared with {record.label}")
    options = (Option(one_line(one.title, 70), partial(_same, home, record, one)) for one in alike)
    return Pick("Which claim?", tuple(options))


def _same(home: Home, record: Confirmed, repeat: Repeat) -> Pick:
    def said(*, same: bool) -> Done:
        judge_repeat(home, record, repeat.turn, same=same)
        return Done("Counted as a repeat." if same else "Not counted.")

    options = (
        Option("The same mistake", partial(said, same=True)),
        Option("Another mistake", partial(said, same=False)),
        Option("Read the conversation", partial(conversation_page, home, repeat.turn)),
    )
    shown = (section("Don't", record.lesson.dont), section("Caught", repeat.title))
    return Pick(f"Was this {record.label}'s mistake?", options, shown)


def _keep(home: Home, one: Listed) -> Step:
    plan = changing.keep(one)
    if plan.change:
        return stop(home, plan)
    plan.apply(home)
    return Done(f"{plan.summary}.")


def _merge(home: Home, one: Listed) -> Step:
    others = [o for o, _ in changing.closest([one.ledger], one.entry.lesson) if o.ref != one.ref]
    options = tuple(
        Option(
            f"{other.label} {one_line(other.entry.lesson.when, 70)}",
            partial(join_form, home, one, other),
            (lesson_section(other.label, other.entry.lesson),),
        )
        for other in others
    )
    if not options:
        return Done("This ledger has nothing like it to merge with.", "")
    return Pick(f"Merge {one.label} with which entry?", options)


def _rule(home: Home, one: Listed) -> Step:
    from muster.review.guard.check_dialogs import rule_from_clause

    return rule_from_clause(home, one.ref)


def _open(home: Home, one: Listed, concern: Concern | None) -> Step:
    turns = {repeat.turn: "Came back" for repeat in concern.repeats} if concern else {}
    turns |= {s.turn: "Source" for s in one.record.sightings} if one.record else {}
    with findings_db(home) as db:
        stored = [turn for turn_id in turns if (turn := get_turn(db, turn_id))]
    if not stored:
        return Edit(one.ledger.id.path, one.ledger.file.line(one.entry.id))
    options = [
        Option(f"{turns[turn.id]}: {place_of(turn)}", partial(conversation_page, home, turn.id))
        for turn in stored
    ]
    return options[0].run() if len(options) == 1 else Pick("Which turn?", tuple(options))


def _detail(home: Home, one: Listed, concern: Concern | None) -> list[Section]:
    entry = one.entry
    marks = [f"seen {entry.seen}×", *([f"severity {entry.severity}"] if entry.severity else [])]
    sections = [where(home, one.ledger.id, *marks), lesson_section("", entry.lesson)]
    if concern:
        repeats = (Line(repeat.title, Tone.QUIET, clip=True) for repeat in concern.repeats[:3])
        sections.append(section("Why", Line(f"! {concern.reason}", Tone.WARN), *repeats))
    if one.record and entry.state is EntryState.CLAUSE:
        from muster.review.guard.check_dialogs import clause_compliance

        sections += [*clause_compliance(home, one.ref), _did_it_work(home, one.record)]
    sources = entry.source.split("; ") if entry.source else ["None recorded."]
    return [*sections, cues_section(one.clause.cues), section("Sources", *sources)]


def _did_it_work(home: Home, record: Confirmed) -> Section:
    result, overridden = outcome(home, record), changing.overrides(home)[record.ref]
    return section(
        f"Since {clock.when(record.since)}",
        f"Carried into {count(result.times_carried, 'session')}, {count(overridden, 'override')}",
        *(f"{name:<28}{rate}" for name, rate in result.rates.items()),
        Line(result.reading, Tone.QUIET),
    )


def actions(home: Home) -> Sequence[Choice]:
    return [
        Choice("a", "New lesson", partial(_new, home), "Write a lesson for a mistake that you saw.")
    ]


def _new(home: Home) -> Step:
    def form(ledger_id: LedgerId) -> Step:
        proposal = ClauseProposal(
            ledger_id, Lesson("", "", ""), f"request {clock.today()}", permanent=True
        )
        return draft_form(home, drafts.ClauseDraft(proposal))

    ledger_ids = [*ledger_places.project_ledgers(home), ledger_places.for_all_projects(home)]
    options = [Option(project_of(one) or "All projects", partial(form, one)) for one in ledger_ids]
    return options[0].run() if len(options) == 1 else Pick("For which project?", tuple(options))


def overview(home: Home) -> Sequence[Line]:
    ledgers = [ledger for ledger in readable_ledgers(home)[0] if ledger.file.entries]
    sizes = (
        f"{project_of(ledger.id) or 'all projects'} {len(ledger.clauses)} of {changing.MAX_CLAUSES}"
        for ledger in ledgers
    )
    return [Line(f"Clauses in use: {' · '.join(sizes)}", Tone.QUIET, clip=True)] if ledgers else []


def empty(home: Home) -> str:
    return (
        "A clause reminds the agent of a past mistake whenever a task could repeat it.\n"
        "No clauses yet: press a on a false claim in Claims, or here to write one."
    )


KIND = Kind(
    "clauses",
    ("lesson needs another look", "lessons need another look"),
    "Review",
    items,
    seconds=20,
    overview=overview,
    actions=actions,
    empty=empty,
)
