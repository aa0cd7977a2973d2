"""Failures that recur across sessions, as material for a clause."""

from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.decisions.record import Answer, decide, latest
from muster.lessons.drafts import lesson_holders
from muster.lessons.recurring_failures import RecurringFailure, draft_from, recurring_failures
from muster.review.clauses.clause_form import draft_form
from muster.review.conversation import conversation_page
from muster.review.item import Choice, Done, Item, Kind, Line, Step, Tone, Urgency, section
from muster.review.marks import Mark

A_DAY = 1
SESSIONS_NEEDED = 3
"""For Today. Twice is chance, and costs less than a clause that every task carries."""
_DISMISSED = "recurring-failure"


def items(home: Home) -> list[Item]:
    found = recurring_failures(home)
    if not found:
        return []
    dismissed, used = latest(home, _DISMISSED), lesson_holders(home)
    left = [f for f in found if f.ids.isdisjoint(dismissed) and used.keys().isdisjoint(f.sightings)]
    answered = sum(answer.at >= clock.midnight() for answer in dismissed.values())
    today = [f for f in left if _worth_asking(f)][: max(A_DAY - answered, 0)]
    return [_item(home, failure, failure in today) for failure in left]


def _worth_asking(failure: RecurringFailure) -> bool:
    """A slip of the working folder is about that moment, and no clause would have prevented it."""
    only_moved = failure.fixed.startswith("cd ") and not failure.failed.startswith("cd ")
    return len(failure.sessions) >= SESSIONS_NEEDED and not only_moved


def _item(home: Home, failure: RecurringFailure, today: bool) -> Item:
    times = f"{len(failure.sessions)} sessions"
    source = partial(conversation_page, home, failure.sightings[0].turn)
    note = Line(f"The agent had to work this out again in each of {times}.", Tone.QUIET)
    return Item(
        failure.id,
        f"{times}: {failure.title}",
        "Is this worth a clause?",
        lambda: [section("The latest time", *failure.facts), section("", note)],
        (
            Choice("y", "Draft", partial(_draft, home, failure), "Draft a clause from it."),
            Choice("n", "No lesson", partial(_dismiss, home, failure), "Do not offer it again."),
            Choice("o", "Open", source, "Read the conversation at the latest time."),
        ),
        Urgency.LOW if today else Urgency.NONE,
        project=project_name(failure.project),
        can_wait=True,
    )


def _draft(home: Home, failure: RecurringFailure) -> Step:
    return draft_form(home, draft_from(home, failure))


def _dismiss(home: Home, failure: RecurringFailure) -> Done:
    decide(home, "Dismissed a recurring failure", Answer(_DISMISSED, failure.id, "no lesson"))
    return Done("Dismissed.", Mark.DROPPED)


KIND = Kind("recurring failures", ("failure recurs", "failures recur"), "Draft", items, seconds=15)
