"""Lessons that an agent proposed or the night drafted, waiting for the person."""

from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.text import one_line
from muster.detect.findings import claim_of, findings_db
from muster.history.store import get_turn, reply_to
from muster.ledger import changing
from muster.ledger.changing import MOVED_ON, ClauseProposal, pending, reject
from muster.lessons.by_cause import stories
from muster.lessons.drafts import ClauseDraft
from muster.lessons.gates import Gates
from muster.logs.turn import Turn
from muster.review.clauses.clause_form import draft_form
from muster.review.clauses.to_confirm_stop import settle
from muster.review.clauses.views import (
    closest_section,
    gates_section,
    lesson_section,
    project_of,
    where,
)
from muster.review.conversation import conversation_page, place_of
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
from muster.review.marks import Mark

_BY_MODEL = "grouped and worded by the model"


def items(home: Home) -> list[Item]:
    waiting = sorted(pending(home), key=lambda one: (not one.severity, -len(one.sessions)))
    told = stories(home) if waiting else {}
    return [_item(home, one, told.get(one.id, "")) for one in waiting]


def _item(home: Home, proposal: ClauseProposal, story: str) -> Item:
    choices: tuple[Choice, ...] = (
        Choice("y", "Preview", partial(_preview, home, proposal), "See the diff, then confirm it."),
        Choice("n", "Reject", partial(_reject, home, proposal), "Nothing is written."),
        Choice("e", "Edit", partial(draft_form, home, ClauseDraft(proposal)), "Reword it first."),
    )
    if any(one.turn for one in proposal.sightings):
        meaning = "Read a conversation that it came from."
        choices += (Choice("o", "Open", partial(_open, home, proposal), meaning),)
    severity = f" (severity: {proposal.severity})" if proposal.severity else ""
    about = story or f"don't {proposal.lesson.dont}"
    return Item(
        proposal.id,
        f"{proposal.id}: {about}{severity}",
        "Should the agent learn this?",
        partial(_detail, home, proposal, story),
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


def _turns(home: Home, proposal: ClauseProposal) -> list[tuple[Turn, str]]:
    """Each source turn that history still has, with what the person answered."""
    if not home.history_db.exists():
        return []
    found = []
    with findings_db(home) as db:
        for turn in filter(None, (get_turn(db, one.turn) for one in proposal.sightings)):
            claim, reply = claim_of(db, turn.id), reply_to(db, turn.id)
            found.append((turn, (claim and claim.reply) or (reply.prompt if reply else "")))
    return found


def _open(home: Home, proposal: ClauseProposal) -> Step:
    options = tuple(
        Option(
            place_of(turn),
            partial(conversation_page, home, turn.id),
            (section("", *_exchange(turn, reply)),),
        )
        for turn, reply in _turns(home, proposal)
    )
    if not options:
        return Done("Its turns are no longer in history.", "")
    return options[0].run() if len(options) == 1 else Pick("Open which one?", options)


def _exchange(turn: Turn, reply: str) -> list[Line]:
    said = {"it": turn.prose, "you": reply}
    return [Line(f"  {who}: {one_line(text)}", clip=True) for who, text in said.items() if text]


def _turns_section(home: Home, proposal: ClauseProposal) -> list[Section]:
    lines = []
    for turn, reply in _turns(home, proposal):
        lines += [Line(place_of(turn), Tone.QUIET, clip=True), *_exchange(turn, reply)]
    return [section("Where it happened", *lines)] if lines else []


def _detail(home: Home, proposal: ClauseProposal, story: str) -> list[Section]:
    proposed = [clock.when(proposal.at)] if proposal.at else []
    kind = "As a clause" if proposal.skips_observation else "As an observation"
    sections = [
        where(home, proposal.ledger_id, _BY_MODEL if story else proposal.source, *proposed),
        *([section("", f"{story}.")] if story else []),
        lesson_section(kind, proposal.lesson),
        *_turns_section(home, proposal),
        gates_section(Gates(home, proposal).findings(proposal)),
        closest_section(
            changing.close_entries(changing.ledgers_for(home, proposal), proposal.lesson)
        ),
    ]
    moved = [section("", Line(MOVED_ON, Tone.WARN))] if proposal.ledger_moved_on else []
    return sections + moved


KIND = Kind(
    "clause proposals",
    ("lesson awaits your yes", "lessons await your yes"),
    "Review",
    items,
    seconds=25,
)
