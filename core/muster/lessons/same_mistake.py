"""Whether a later mistake is the one that a clause forbids. Likeness alone never says so."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from muster.base.database import Schema, writing
from muster.base.home import Home
from muster.base.ids import text_id
from muster.decisions.record import Answer, decide, latest
from muster.detect.findings import claim_of
from muster.detect.opinion.consent import Visible
from muster.history.store import stored_turn
from muster.ledger.reading import Confirmed
from muster.model.client import Model

SCHEMA = Schema("repeats")
SCHEMA.script(
    "m001_repeats",
    """
    CREATE TABLE same_mistakes (
        lesson TEXT, turn TEXT, session TEXT, same INTEGER, PRIMARY KEY (lesson, turn));
    """,
)

_KIND = "repeat"
_PROMPT = Path(__file__).with_name("same-mistake.md")
_SENT = 1_500
"""Characters of each message."""
_COMMANDS_SENT = 15


@dataclass(frozen=True, slots=True)
class _Sameness:
    same: bool | None


def said_of(home: Home, db: sqlite3.Connection, record: Confirmed) -> dict[str, bool | None]:
    """By turn: the person's verdict, or else the second opinion, which may not have known."""
    rows = db.execute("SELECT turn, same FROM same_mistakes WHERE lesson = ?", [_wording(record)])
    said = {turn: None if same is None else bool(same) for turn, same in rows}
    for item, answer in latest(home, _KIND).items():
        ref, _, turn = item.rpartition(" ")
        if ref == record.ref:
            said[turn] = answer.answer == "same"
    return said


def judge_repeat(home: Home, record: Confirmed, turn: str, *, same: bool) -> None:
    answer = Answer(_KIND, f"{record.ref} {turn}", "same" if same else "other")
    which = "the same mistake as" if same else "another mistake than"
    decide(home, f"Marked a claim as {which} {record.label}'s", answer)


def ask_model(
    db: sqlite3.Connection, model: Model, visible: Visible, record: Confirmed, turn_id: str
) -> bool:
    """False when the model may not see that turn."""
    turn, claim = stored_turn(db, turn_id), claim_of(db, turn_id)
    if claim is None or not visible.may_see(turn.project, turn.agent):
        return False
    ran = [f"{call.command[:200]} ({call.outcome})" for call in turn.calls if call.command]
    parts = {
        "Request": turn.prompt[:_SENT],
        "Last commands": "\n".join(ran[-_COMMANDS_SENT:]),
        "Claim": turn.prose[:_SENT],
        "What the tool calls show": claim.reason,
        "Reply": (claim.reply or "")[:_SENT],
    }
    reply = model.ask(
        _PROMPT, _Sameness, lesson=_labelled(record.lesson.fields), exchange=_labelled(parts)
    )
    with writing(db):
        row = [_wording(record), turn_id, turn.session, reply.same]
        db.execute("REPLACE INTO same_mistakes VALUES (?, ?, ?, ?)", row)
    return True


def _wording(record: Confirmed) -> str:
    """A reworded clause is asked about again."""
    return text_id(record.lesson.text)


def _labelled(parts: dict[str, str]) -> str:
    return "\n".join(f"{name}: {text}" for name, text in parts.items())
