"""What was decided, as rows that are only ever added.

State that lives here (labels, proposals, confirmed texts, cues) and file edits made through
`decide` are all taken back by the same `undo`. No log text goes in: this is what gets backed up.
"""

import json
import sqlite3
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from muster.base import clock
from muster.base.change import Change, FileMovedOn, apply_all, reverse_all
from muster.base.database import Schema, opened, writing
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.decisions.tally import keep_tally

if TYPE_CHECKING:
    from sqlite_utils import Database

_T = TypeVar("_T")

SCHEMA = Schema("decisions")


@SCHEMA.step
def m001_decisions(db: "Database") -> None:
    db.table("decisions").create(
        {"id": int, "at": str, "summary": str, "by_person": int, "undoes": int}, pk="id"
    )
    db.table("decisions").create_index(["undoes"])
    db.table("answers").create(
        {"id": int, "decision": int, "kind": str, "item": str, "answer": str, "detail": str},
        pk="id",
    )
    db.table("answers").create_index(["kind", "item"])
    db.table("answers").create_index(["decision"])
    db.table("changes").create(
        {"id": int, "decision": int, "path": str, "before": bytes, "after": bytes}, pk="id"
    )
    db.table("changes").create_index(["decision"])


SCHEMA.script(
    "m002_who",
    """
    ALTER TABLE decisions ADD COLUMN actor TEXT NOT NULL DEFAULT 'person';
    ALTER TABLE decisions ADD COLUMN agent TEXT NOT NULL DEFAULT '';
    ALTER TABLE decisions ADD COLUMN agent_session TEXT NOT NULL DEFAULT '';
    ALTER TABLE decisions ADD COLUMN to_review INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE decisions ADD COLUMN redoes INTEGER NOT NULL DEFAULT 0;
    """,
)

AGENT_ACT = "agent act"
"""The kind of the person's answer to something that an agent did."""
JUDGEMENTS_OF_AGENTS = ("claim", "label", "firing", "bypass", AGENT_ACT)
"""Kinds of answer that judge an agent, and so count for nothing when an agent gives them."""


@dataclass(frozen=True, slots=True)
class Answer:
    """One fact of a decision: of this kind of thing, about this item, this was said."""

    kind: str
    item: str
    answer: str
    detail: Mapping[str, Any] = field(default_factory=dict)
    at: datetime = field(default_factory=lambda: clock.now(), compare=False)


class Decision(NamedTuple):
    id: int
    summary: str
    answers: tuple[Answer, ...]


STANDS = (
    "coalesce((SELECT redoes FROM decisions later WHERE later.undoes = d.id"
    " ORDER BY later.id DESC LIMIT 1), 1)"
)
_COUNTS = f"{STANDS} AND NOT (d.to_review AND a.kind IN {JUDGEMENTS_OF_AGENTS})"
_REVERSIBLE = "NOT EXISTS (SELECT 1 FROM answers WHERE kind = 'kept' AND item = d.id || '')"


@contextmanager
def decisions_db(home: Home) -> Iterator[sqlite3.Connection]:
    with opened(home.decisions_db, SCHEMA, durable=True) as db:
        yield db
        if db.total_changes:
            keep_tally(home, db)


def accept_as_whole(home: Home) -> None:
    """Stop missing the decisions that were lost or set aside."""
    with decisions_db(home) as db:
        keep_tally(home, db, afresh=True)


def decide(
    home: Home,
    summary: str,
    *answers: Answer,
    changes: Sequence[Change] = (),
    by_person: bool = True,
    watched: bool | None = None,
) -> Decision:
    """Record answers and apply file changes as one step, which one `undo` takes back.

    Bookkeeping, proposals and the night's work are not `by_person`: the undo key passes over them.
    Who ran the command is recorded here. If that was an agent and the step is `watched`, as all
    that is `by_person` is by default, the next review shows it.
    """
    with decisions_db(home) as db, ExitStack() as unless_recorded:
        with writing(db):
            number = add_decision(home, db, summary, answers, by_person=by_person, watched=watched)
            db.executemany(
                "INSERT INTO changes (decision, path, before, after) VALUES (?, ?, ?, ?)",
                [(number, str(c.path.absolute()), *c.for_the_record()[1:]) for c in changes if c],
            )
            apply_all(changes)
            unless_recorded.callback(reverse_all, changes)
        unless_recorded.pop_all()
    return Decision(number, summary, answers)


def add_decision(
    home: Home,
    db: sqlite3.Connection,
    summary: str,
    answers: Sequence[Answer],
    *,
    by_person: bool = True,
    watched: bool | None = None,
) -> int:
    number = _add(home, db, summary, by_person, by_person if watched is None else watched)
    db.executemany(
        "INSERT INTO answers (decision, kind, item, answer, detail) VALUES (?, ?, ?, ?, ?)",
        [(number, a.kind, a.item, a.answer, json.dumps(dict(a.detail))) for a in answers],
    )
    return number


def answers(home: Home, kind: str, item: str | None = None) -> list[Answer]:
    """Every answer of this kind that was not undone and that counts, oldest first."""
    given = answers_as(home, kind, _itself)
    return list(given) if item is None else [answer for answer in given if answer.item == item]


def latest(home: Home, kind: str) -> dict[str, Answer]:
    """The answer that stands for each item."""
    return {answer.item: answer for answer in answers_as(home, kind, _itself)}


def _itself(answer: Answer) -> Answer:
    return answer


class _Read(NamedTuple):
    upto: int = 0
    """The newest decision when these were read."""
    mark: tuple[object, ...] = ()
    """What that decision was. A restored or fresh record has another by its number."""
    decisions: tuple[int, ...] = ()
    made: tuple[Any, ...] = ()
    """Both have an entry for each answer."""


_read: dict[tuple[Path, str, object], _Read] = {}


def answers_as(home: Home, kind: str, make: Callable[[Answer], _T]) -> Sequence[_T]:
    """What `make` gives for each of `answers`. It must depend on the answer alone.

    One key press asks for a year of answers several times. Rows are only ever added, so a process
    keeps what it has read, and reads on from there.
    """
    if not home.decisions_db.exists():
        return ()
    key = (home.decisions_db, kind, make)
    read = _read.get(key, _Read())
    with decisions_db(home) as db, db:
        db.execute("BEGIN")  # one moment
        upto = db.execute("SELECT coalesce(max(id), 0) FROM decisions").fetchone()[0]
        if (after := _unchanged_upto(db, kind, read)) == upto > 0:
            return read.made
        # The plus keeps SQLite off the index that would visit more rows.
        which = "+a.kind = ? AND a.decision > ?" if after else "a.kind = ? AND +a.decision > ?"
        rows = _rows(db, f"{which} AND {_COUNTS}", kind, after)
        kept = bisect_right(read.decisions, after)
        decisions = read.decisions[:kept] + tuple(row["id"] for row in rows)
        made = read.made[:kept] + tuple(map(make, _answers(db, rows)))
        # The time given to an answer from the future moves with the clock.
        if max((row["at"] for row in rows), default="") <= clock.stamp(clock.horizon()):
            _read[key] = _Read(upto, _mark(db, upto), decisions, made)
    return made


def _unchanged_upto(db: sqlite3.Connection, kind: str, read: _Read) -> int:
    """The last decision before the first that was made, undone or redone since the reading."""
    if not read.mark or _mark(db, read.upto) != read.mark:
        return 0
    turned = db.execute(
        "SELECT undoes - 1 FROM decisions u WHERE id > ? AND EXISTS"
        " (SELECT 1 FROM answers WHERE decision = u.undoes AND +kind = ?)",
        (read.upto, kind),
    )
    return min([read.upto, *(number for (number,) in turned)])


def _mark(db: sqlite3.Connection, number: int) -> tuple[object, ...]:
    """Nothing for a decision that lies in the future, as all do once the clock is set back."""
    row = db.execute(
        "SELECT d.*, a.* FROM decisions d LEFT JOIN answers a ON a.decision = d.id"
        " WHERE d.id = ? AND at <= ?",
        (number, clock.stamp(clock.horizon())),
    )
    return tuple(row.fetchone() or ())


def decided_since(home: Home, moment: datetime) -> int:
    """How many of the person's decisions since then still stand."""
    if not home.decisions_db.exists():
        return 0
    query = (
        "SELECT count(*) FROM decisions d WHERE by_person AND actor != 'agent'"
        f" AND undoes IS NULL AND {STANDS} AND at BETWEEN ? AND ?"
    )
    with decisions_db(home) as db:
        span = (clock.stamp(moment), clock.stamp(clock.horizon()))
        return int(db.execute(query, span).fetchone()[0])


def date_wrong_times(home: Home) -> None:
    """Until a later decision dates it, one made in the future passes for yesterday's every day."""
    if home.decisions_db.exists():
        with decisions_db(home) as db:
            last = db.execute("SELECT at FROM decisions ORDER BY id DESC LIMIT 1").fetchone()
        if last and last[0] > clock.stamp(clock.horizon()):
            decide(home, "The clock was put back", by_person=False)


def undo(home: Home, number: int | None = None) -> Decision | None:
    """Take back the last decision, or the one given. None when there is none."""
    which = "d.by_person" if number is None else f"d.id = {number:d}"
    with decisions_db(home) as db, writing(db):
        row = db.execute(
            f"SELECT id, summary FROM decisions d WHERE {which} AND undoes IS NULL AND {STANDS}"
            f" AND {_REVERSIBLE} ORDER BY id DESC LIMIT 1"
        ).fetchone()
        if row is None:
            return None
        try:
            return turn(home, db, row["id"], stands=False)
        except FileMovedOn as error:
            refusal = error
    # Otherwise this one decision would bar the way to every earlier one.
    decide(home, "Could not undo", Answer("kept", str(row["id"]), "edited since"), by_person=False)
    raise MusterError(
        f"Cannot undo “{row['summary']}”: {refusal.message}",
        hint="Change those lines by hand. Undo again to take back the decision before it.",
    )


def redo(home: Home) -> Decision | None:
    """Make the last undone decision again. A decision made since then ends the chance."""
    with decisions_db(home) as db, writing(db):
        row = db.execute(
            "SELECT d.id, d.summary FROM decisions u JOIN decisions d ON d.id = u.undoes"
            f" WHERE u.by_person AND NOT u.redoes AND NOT {STANDS} AND {_REVERSIBLE} AND u.id >"
            " (SELECT coalesce(max(id), 0) FROM decisions WHERE by_person AND undoes IS NULL)"
            " ORDER BY u.id DESC LIMIT 1"
        ).fetchone()
        try:
            return turn(home, db, row["id"], stands=True) if row else None
        except FileMovedOn as error:
            raise MusterError(
                f"Cannot redo “{row['summary']}”: {error.message}", hint="Make the change afresh."
            ) from None


def turn(
    home: Home, db: sqlite3.Connection, number: int, *, stands: bool, by_person: bool = True
) -> Decision:
    """Undo or redo one decision, with its edits. Call it inside a transaction."""
    summary, stood, reversible = db.execute(
        f"SELECT summary, {STANDS}, {_REVERSIBLE} FROM decisions d WHERE id = ?", (number,)
    ).fetchone()
    decision = Decision(number, summary, tuple(answers_of(db, number)))
    if bool(stood) == stands:
        return decision
    if not reversible:
        raise MusterError(
            f"Muster cannot reverse “{summary}”: its files were edited or restored since",
            hint="Change those lines by hand.",
        )
    for answer in decision.answers:
        if answer.kind == AGENT_ACT and answer.detail:  # it turned another decision
            wanted = answer.detail["stands"] == stands
            turn(home, db, answer.detail["decision"], stands=wanted, by_person=False)
    apply_all([change.reverse() for change in reversed(edits_of(db, number, made=not stands))])
    said = f"{'Redid' if stands else 'Undid'}: {summary}"
    _add(home, db, said, by_person, by_person, undoes=number, redoes=stands)
    return decision


def _add(
    home: Home,
    db: sqlite3.Connection,
    summary: str,
    by_person: bool,
    watched: bool,
    *,
    undoes: int | None = None,
    redoes: bool = False,
) -> int:
    from muster.agents.person import Actor, caller, calling_session

    actor, agent = (Actor.PERSON, "") if home.in_app else caller(home.env)
    session = calling_session(home.env)[:100] if agent else ""
    to_review = watched and actor is Actor.AGENT
    row = db.execute(
        "INSERT INTO decisions"
        " (at, summary, by_person, undoes, redoes, actor, agent, agent_session, to_review)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (clock.stamp(), summary, by_person, undoes, redoes, actor, agent, session, to_review),
    )
    return row.lastrowid or 0


def answers_of(db: sqlite3.Connection, number: int) -> list[Answer]:
    return _answers(db, _rows(db, "d.id = ?", number))


def _rows(db: sqlite3.Connection, where: str, *values: object) -> list[sqlite3.Row]:
    return db.execute(
        "SELECT a.kind, a.item, a.answer, a.detail, d.at, d.id FROM answers a"
        f" JOIN decisions d ON d.id = a.decision WHERE {where} ORDER BY +a.id",
        values,
    ).fetchall()


def _answers(db: sqlite3.Connection, rows: Sequence[sqlite3.Row]) -> list[Answer]:
    horizon = clock.stamp(clock.horizon())
    return [
        Answer(
            kind,
            item,
            answer,
            {} if detail == "{}" else json.loads(detail),
            datetime.fromisoformat(at) if at <= horizon else _true_time(db, number, horizon),
        )
        for kind, item, answer, detail, at, number in rows
    ]


def _true_time(db: sqlite3.Connection, number: int, horizon: str) -> datetime:
    """Made under a wrong clock: no later than the next decision, and never one of today's."""
    row = db.execute(
        "SELECT at FROM decisions WHERE id > ? AND at <= ? ORDER BY id LIMIT 1", (number, horizon)
    ).fetchone()
    latest = min(datetime.fromisoformat(row[0]), clock.midnight()) if row else clock.midnight()
    return latest - timedelta(seconds=1)


def edits_of(db: sqlite3.Connection, number: int, *, made: bool = True) -> list[Change]:
    """As the decision made them, or else as its undo did."""
    rows = db.execute(
        "SELECT path, before, after FROM changes WHERE decision = ? ORDER BY id", (number,)
    ).fetchall()
    if made:
        return [Change(Path(path), before, after) for path, before, after in rows]
    return [Change(Path(path), after, before) for path, before, after in reversed(rows)]
