"""Lessons that an agent proposed, waiting for the person."""

from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.ledger import changing
from muster.ledger.changing import MOVED_ON, ClauseProposal, pending, reject
from muster.lessons.drafts import ClauseDraft
from muster.lessons.gates import Gates
from muster.review.clauses.clause_form import draft_form
from muster.review.clauses.to_confirm_stop import settle
from muster.review.clauses.views import (
    closest_section,
    gates_section,
    lesson_section,
    project_of,
    where,
)
from muster.review.item import Choice, Done, Item, Kind, Line, Section, Step, Tone, Urgency, section
from muster.review.marks import Mark


def items(home: Home) -> list[Item]:
    return [_item(home, one) for one in sorted(pending(home), key=lambda one: not one.severity)]


def _item(home: Home, proposal: ClauseProposal) -> Item:
    choices = (
        Choice("y", "Preview", partial(_preview, home, proposal), "See the diff, then confirm it."),
        Choice("n", "Reject", partial(_reject, home, proposal), "Nothing is written."),
        Choice("e", "Edit", partial(draft_form, home, ClauseDraft(proposal)), "Reword it first."),
    )
    severity = f" (severity: {proposal.severity})" if proposal.severity else ""
    return Item(
        proposal.id,
        f"{proposal.id} don't {proposal.lesson.dont}{severity}",
        "Should this go in the ledger?",
        partial(_detail, home, proposal),
        choices,
        Urgency.HIGH if proposal.severity else Urgency.NORMAL,
        project=project_of(proposal.ledger_id),
        can_wait=True,
    )


def _preview(home: Home, proposal: ClauseProposal) -> Step:
    return settle(home, proposal, Gates(home, proposal))


def _reject(home: Home, proposal: ClauseProposal) -> Done:
    reject(home, proposal)
    return Done(f"Rejected {proposal.id}.", Mark.DROPPED)


def _detail(home: Home, proposal: ClauseProposal) -> list[Section]:
    proposed = [clock.when(proposal.at)] if proposal.at else []
    kind = "As a clause" if proposal.skips_observation else "As an observation"
    sections = [
        where(home, proposal.ledger_id, proposal.source, *proposed),
        lesson_section(kind, proposal.lesson),
        gates_section(Gates(home, proposal).findings(proposal)),
        closest_section(
            changing.close_entries(changing.ledgers_for(home, proposal), proposal.lesson)
        ),
    ]
    moved = [section("", Line(MOVED_ON, Tone.WARN))] if proposal.ledger_moved_on else []
    return sections + moved


KIND = Kind(
    "clause proposals",
    ("clause awaits confirmation", "clauses await confirmation"),
    "Review",
    items,
    seconds=25,
)
