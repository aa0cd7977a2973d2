"""What agents did in the person's place, until the person has kept it or taken it back."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from muster.base.change import Change
from muster.base.database import writing
from muster.base.home import Home
from muster.decisions.record import (
    AGENT_ACT,
    JUDGEMENTS_OF_AGENTS,
    STANDS,
    Answer,
    add_decision,
    answers_of,
    decide,
    decisions_db,
    edits_of,
    latest,
    turn,
)

FORGOTTEN = ("forgotten", "forgotten project")
HOOKS_REMOVED = "hooks removed"
"""An answer whose item is the agent that lost its hooks."""
NIGHT_REMOVED = "night removed"
"""An answer whose item is the scheduler that held the night."""
ROUTED = "routed"
"""An answer that names a vault's folder, and whose item is a run in its routing journal."""
RESTORED = "restored"
"""An answer whose item is a database that a restore added to."""
GIVEN_UP = "given up"
"""An answer whose detail is the losses that stopped being alarms."""
STOP_LIFTED = "stop lifted"
"""An answer that goes with a ledger's change which no person confirmed."""


@dataclass(frozen=True, slots=True)
class AgentAct:
    id: str
    at: datetime
    agent: str
    """Its title. Empty for a script, which may be an agent that Muster does not know."""
    session: str
    summary: str
    decision: int
    """The one that it made, undid or redid."""
    stands: bool
    """False when it undid that decision."""
    answers: tuple[Answer, ...]
    counts: bool
    """False for a judgement of its own work."""

    def of_kind(self, kind: str) -> list[Answer]:
        return [answer for answer in self.answers if answer.kind == kind]


class _Made(Change):
    """Recorded afterwards."""

    def apply(self) -> None:
        return


def is_agent(home: Home) -> bool:
    from muster.agents.person import Actor, caller

    return not home.in_app and caller(home.env)[0] is Actor.AGENT


def note_act(home: Home, summary: str, *answers: Answer, made: Sequence[Change] = ()) -> None:
    """For a command that is no decision, and that undo passes over. Only an agent's is recorded."""
    if (answers or made) and is_agent(home):
        changes = [_Made(*change) for change in made]
        decide(home, summary, *answers, changes=changes, by_person=False, watched=True)


def unseen_acts(home: Home, *, unconfirmed: bool = False) -> list[AgentAct]:
    """Newest first. `unconfirmed` adds what scripts wrote while the confirm stop was lifted."""
    if not home.decisions_db.exists():
        return []
    settled = set(latest(home, AGENT_ACT))
    with decisions_db(home) as db:
        rows = db.execute(
            f"SELECT act.*, d.id AS decision, d.to_review AS agents_own, {STANDS} AS stands"
            " FROM decisions act JOIN decisions d ON d.id = coalesce(act.undoes, act.id)"
            " WHERE act.to_review OR (? AND act.id IN"
            " (SELECT decision FROM answers WHERE kind = ?)) ORDER BY act.id DESC",
            (unconfirmed, STOP_LIFTED),
        ).fetchall()
        waiting = (row for row in rows if _act_id(row["id"]) not in settled)
        return [_act(db, row) for row in waiting if _in_force(db, row, settled)]


def edits(home: Home, act: AgentAct) -> list[Change]:
    with decisions_db(home) as db:
        return edits_of(db, act.decision, made=act.stands)


def keep(home: Home, act: AgentAct) -> None:
    decide(home, f"Kept an agent's change: {act.summary}", Answer(AGENT_ACT, act.id, "kept"))


def reverse(home: Home, act: AgentAct, *, undoable: bool = True) -> None:
    """A decision of its own, so that undo returns to the question."""
    turned = {"decision": act.decision, "stands": not act.stands}
    with decisions_db(home) as db, writing(db):
        answer = Answer(AGENT_ACT, act.id, "taken back", turned)
        summary = f"Took back an agent's change: {act.summary}"
        add_decision(home, db, summary, [answer], by_person=undoable)
        turn(home, db, act.decision, stands=not act.stands, by_person=False)


def _act_id(number: int) -> str:
    return f"act-{number}"


def _in_force(db: sqlite3.Connection, row: sqlite3.Row, settled: set[str]) -> bool:
    if row["undoes"] is None:
        return bool(row["stands"])
    if row["agents_own"] and _act_id(row["decision"]) not in settled:
        return False  # that decision is asked about itself, if it stands
    turns = db.execute(
        "SELECT id, redoes, to_review FROM decisions WHERE undoes = ? AND by_person"
        " ORDER BY id DESC",
        (row["decision"],),
    ).fetchall()
    known = (one for one in turns if not one["to_review"] or _act_id(one["id"]) in settled)
    last = next(known, None)
    # Where the person last answered one of these turns, either state may be what they left.
    as_left = last is None or last["redoes"]
    moved = row["redoes"] != as_left or bool(last and last["to_review"])
    return bool(turns[0]["id"] == row["id"] and row["redoes"] == row["stands"] and moved)


def _act(db: sqlite3.Connection, row: sqlite3.Row) -> AgentAct:
    answers = tuple(answers_of(db, row["decision"]))
    judges = row["agents_own"] and answers and all(a.kind in JUDGEMENTS_OF_AGENTS for a in answers)
    return AgentAct(
        _act_id(row["id"]),
        datetime.fromisoformat(row["at"]),
        row["agent"],
        row["agent_session"],
        row["summary"],
        row["decision"],
        bool(row["stands"]),
        answers,
        counts=not judges,
    )
