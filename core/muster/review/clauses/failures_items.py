"""Failures that recur: the line that asks for one, a clause against it, and whether it fell."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.decisions.record import Answer, decide, latest
from muster.instructions.last_checks import last_checks
from muster.instructions.mending import mended, plan_mending
from muster.instructions.stale_line import ProjectCheck, StaleLine
from muster.ledger.reading import confirmed
from muster.lessons.drafts import lesson_holders
from muster.lessons.failure_drafts import draft_from
from muster.lessons.recurring_failures import RecurringFailure, recurring_failures
from muster.review.clauses import failure_card
from muster.review.clauses.budget_lines import budget_lines
from muster.review.clauses.clause_form import draft_form
from muster.review.clauses.line_form import line_form
from muster.review.clauses.stale_lines_items import line_section, stale_groups
from muster.review.conversation import conversation_page
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Item,
    Kind,
    Section,
    Step,
    Urgency,
    diff_section,
    section,
)
from muster.review.marks import Mark
from muster.review.pace import answered
from muster.triage.failing_lines import lines_ordering
from muster.triage.mended_failures import MENDED, AfterMending, after_mending, watch_for

A_DAY = 3
RECENT = timedelta(days=30)
"""Before the project's latest session, so that a first import of old logs is not empty."""
OFTEN, LARGE_SHARE = 5, 0.2
"""So many sessions, and so much of a short history."""
_DISMISSED = "recurring-failure"


@dataclass(frozen=True, slots=True, eq=False)
class _Case:
    failure: RecurringFailure
    check: ProjectCheck | None
    lines: Sequence[StaleLine]
    """Those that ask for the failing call."""
    after: AfterMending | None

    @property
    def is_open(self) -> bool:
        return self.after is None or self.after.did_not_fall


def items(home: Home) -> list[Item]:
    found = recurring_failures(home)
    failures = _unanswered(home, found) if found else []
    checks = last_checks(home) if failures else {}
    lines, after = lines_ordering(checks, failures), after_mending(home, failures)
    cases = [
        _Case(f, checks.get(f.project), lines.get(f.id, ()), after.get(f.id)) for f in failures
    ]
    # One that has come back is first, and then one that a line can mend.
    cases.sort(key=lambda case: (case.after is None, not case.lines))
    today = _worth_asking(home, cases, found)[: _room(home, found)] if cases else []
    listed = (_item(home, x, x in today) if x.is_open else _report(home, x) for x in cases)
    return sorted(listed, key=lambda item: item.urgency)


def _room(home: Home, found: list[RecurringFailure]) -> int:
    """A failure that was left, mended or made a lesson today has used up a place."""
    written = [one for one in confirmed(home).values() if one.since >= clock.midnight()]
    lessons = sum(any(f.is_source_of(x) for x in one.sightings for f in found) for one in written)
    return max(A_DAY - lessons - len(answered(home, _DISMISSED, MENDED)), 0)


def _unanswered(home: Home, found: list[RecurringFailure]) -> list[RecurringFailure]:
    """Without those that a stale line's card shows."""
    elsewhere = {one.id for group in stale_groups(home, found) for one in group.failures}
    taken, used = elsewhere | latest(home, _DISMISSED).keys(), lesson_holders(home)
    return [f for f in found if f.ids.isdisjoint(taken) and not any(map(f.is_source_of, used))]


def _worth_asking(home: Home, cases: list[_Case], found: list[RecurringFailure]) -> list[_Case]:
    """The same error in several projects is asked about once, and one that has stopped never."""
    dismissed = latest(home, _DISMISSED)
    left = {one.example.key for one in found if not one.ids.isdisjoint(dismissed)}
    first: dict[str, _Case] = {}
    for case in cases:
        failure = case.failure
        known = not case.lines and (failure.is_own_hook or failure.example.key in left)
        if case.is_open and failure.is_live and _matters(case) and not known:
            first.setdefault(failure.id if case.lines else failure.example.key, case)
    return list(first.values())


def _matters(case: _Case) -> bool:
    """A rare failure must have hit one of the latest sessions, and have a known remedy."""
    failure, rate = case.failure, case.failure.rate
    if max(failure.starts.started.values(), default=failure.last) - failure.last >= RECENT:
        return False
    if rate.failed >= OFTEN:
        return True
    remedy = bool(case.lines or case.after or failure.fix or failure.kind.advice)
    lately = failure.starts.lately(failure.sessions).failed > 0
    return lately and (remedy or rate.failed >= LARGE_SHARE * rate.sessions)


def _item(home: Home, case: _Case, today: bool) -> Item:
    failure, project = case.failure, project_name(case.failure.project)
    write = partial(_draft, home, failure)
    choices = [
        Choice("y", "Write one", write, "Write a lesson from it."),
        Choice("n", "Leave", partial(_dismiss, home, failure), "Do not offer it again."),
        _open(home, failure),
    ]
    question = "This keeps failing. Is it worth a lesson?"
    if case.check and case.lines:
        question = "Your instructions ask for a call that keeps failing. Mend them?"
        mend = partial(_mend, home, failure, Path(case.check.folder), case.lines)
        choices[0] = Choice("y", "Mend", mend, "See the diff, and then apply it.")
        choices.append(Choice("a", "Lesson", write, "Write a lesson from it."))
    return Item(
        failure.id,
        f"{'Did not fall: ' if case.after else ''}{failure.title} · {failure.rate} · {project}",
        question,
        partial(_card, home, case),
        tuple(choices),
        Urgency.NORMAL if today else Urgency.NONE,
        project=project,
        can_wait=True,
    )


def _report(home: Home, case: _Case) -> Item:
    """A mended line whose failure has fallen, or has not had the time to."""
    failure, after = case.failure, case.after
    assert after

    def seen() -> Step:
        decide(home, "Saw a failure fall", after.seen())
        return Done("Noted. It comes back if the failure does.")

    outcome = "and now rarer" if after.fell else failure_card.verdict(after)
    news = after.fell and not after.was_seen
    good = [Choice("y", "Noted", seen, "Take it off Today.")] if news else []
    return Item(
        failure.id,
        f"Mended, {outcome}: {failure.title}",
        "Did mending the line help?",
        lambda: [failure_card.after_section(after), failure_card.failure_section(failure)],
        (*good, _open(home, failure)),
        Urgency.LOW if news else Urgency.NONE,
        mark=Mark.GOOD if after.fell and not news else "",
        project=project_name(failure.project),
    )


def _card(home: Home, case: _Case) -> list[Section]:
    sections = [failure_card.after_section(case.after)] if case.after else []
    if not (case.check and case.lines):
        whose = failure_card.whose_section(case.failure)
        return [*sections, failure_card.failure_section(case.failure), whose]
    folder = Path(case.check.folder)
    sizes = budget_lines(home, folder, [folder / one.file for one in case.lines])
    return [
        *sections,
        *(line_section([one]) for one in case.lines),
        failure_card.failure_section(case.failure),
        *failure_card.onset_sections(case.check, case.lines, [case.failure]),
        failure_card.whose_section(case.failure),
        *([section("Size", *sizes)] if sizes else []),
    ]


def _mend(home: Home, failure: RecurringFailure, folder: Path, lines: Sequence[StaleLine]) -> Step:
    """Straight to the diff if history shows the fix. Otherwise the person words the lines."""
    known = {one: new for one in lines if (new := mended([one]))}
    if len(known) == len(lines):
        return _confirm(home, failure, folder, known)
    return line_form(lines, section("", *failure.facts), partial(_confirm, home, failure, folder))


def _confirm(
    home: Home, failure: RecurringFailure, folder: Path, texts: dict[StaleLine, str]
) -> Step:
    if not (changes := plan_mending(folder, list(texts), lambda line: texts[line[0]])):
        hint = "Reword a line. One that others hang from cannot be taken out."
        raise MusterError("Nothing would change", hint=hint)
    said = f"Mended the instructions of {project_name(failure.project)}"

    def accept() -> Step:
        decide(home, said, *watch_for([failure], *next(iter(texts.items()))), changes=changes)
        return Done(f"{said}. Its card will say whether the failure falls.")

    diffs = tuple(diff_section(home, change) for change in changes)
    return Confirm("Apply this change?", diffs, accept, verb="Mend")


def _open(home: Home, failure: RecurringFailure) -> Choice:
    source = partial(conversation_page, home, failure.example.turn)
    return Choice("o", "Open", source, "Read the conversation around the example.")


def _draft(home: Home, failure: RecurringFailure) -> Step:
    return draft_form(home, draft_from(home, failure))


def _dismiss(home: Home, failure: RecurringFailure) -> Done:
    decide(home, "Dismissed a recurring failure", Answer(_DISMISSED, failure.id, "no lesson"))
    return Done("Left. It will not be offered again.", Mark.DROPPED)


KIND = Kind("recurring failures", ("failure recurs", "failures recur"), "Mend", items, seconds=15)
