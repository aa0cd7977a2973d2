"""Failures that recur across sessions, as material for a clause."""

from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.decisions.record import Answer, decide, latest
from muster.lessons.drafts import lesson_holders
from muster.lessons.failure_drafts import draft_from
from muster.lessons.recurring_failures import SESSIONS_NEEDED, RecurringFailure, recurring_failures
from muster.review.clauses.clause_form import draft_form
from muster.review.conversation import conversation_page
from muster.review.failure_card import failure_sections
from muster.review.item import Choice, Done, Item, Kind, Step, Urgency
from muster.review.marks import Mark

A_DAY = 3
_DISMISSED = "recurring-failure"


def items(home: Home) -> list[Item]:
    found = recurring_failures(home)
    if not found:
        return []
    dismissed, used = latest(home, _DISMISSED), lesson_holders(home)
    left = [f for f in found if f.ids.isdisjoint(dismissed) and not any(map(f.is_source_of, used))]
    answered = sum(answer.at >= clock.midnight() for answer in dismissed.values())
    today = _worth_asking(left)[: max(A_DAY - answered, 0)]
    ordered = [*today, *(f for f in left if f not in today)]
    return [_item(home, failure, failure in today) for failure in ordered]


def _worth_asking(failures: list[RecurringFailure]) -> list[RecurringFailure]:
    """The same error in several projects is asked about once, and one that has stopped never."""
    live = [f for f in failures if len(f.sessions) >= SESSIONS_NEEDED and f.trend != "stopped"]
    first = {f.example.key: f for f in reversed(live)}
    return [f for f in live if first[f.example.key] is f]


def _item(home: Home, failure: RecurringFailure, today: bool) -> Item:
    source = partial(conversation_page, home, failure.example.turn)
    return Item(
        failure.id,
        f"{failure.rate}: {failure.title}",
        "This keeps failing. Is it worth a clause?",
        lambda: failure_sections(failure),
        (
            Choice("y", "Draft", partial(_draft, home, failure), "Draft a clause from it."),
            Choice("n", "No lesson", partial(_dismiss, home, failure), "Do not offer it again."),
            Choice("o", "Open", source, "Read the conversation around the example."),
        ),
        Urgency.NORMAL if today else Urgency.NONE,
        project=project_name(failure.project),
        can_wait=True,
    )


def _draft(home: Home, failure: RecurringFailure) -> Step:
    return draft_form(home, draft_from(home, failure))


def _dismiss(home: Home, failure: RecurringFailure) -> Done:
    decide(home, "Dismissed a recurring failure", Answer(_DISMISSED, failure.id, "no lesson"))
    return Done("Dismissed.", Mark.DROPPED)


KIND = Kind("recurring failures", ("failure recurs", "failures recur"), "Mend", items, seconds=15)
