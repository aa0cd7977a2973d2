"""What was decided, as rows that are only ever added.

State that lives here (labels, proposals, confirmed texts, cues) and file edits made through
`decide` are all taken back by the same `undo`. No log text goes in: this is what gets backed up.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from muster.base import clock
from muster.base.change import Change, FileMovedOn, apply_all
from muster.base.database import Schema, opened, writing
from muster.base.errors import MusterError
from muster.base.home import Home

if TYPE_CHECKING:
    from sqlite_utils import Database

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


_STANDS = "NOT EXISTS (SELECT 1 FROM decisions later WHERE later.undoes = d.id)"


@contextmanager
def _opened(home: Home) -> Iterator[sqlite3.Connection]:
    with opened(home.decisions_db, SCHEMA, durable=True) as db:
        yield db


def decide(
    home: Home,
    summary: str,
    *answers: Answer,
    changes: Sequence[Change] = (),
    by_person: bool = True,
) -> Decision:
    """Record answers and apply file changes as one step, which one `undo` takes back.

    What an agent or the night records is not `by_person`, and the undo key passes over it.
    """
    with _opened(home) as db, writing(db):
        number = _add(db, summary, by_person=by_person)
        db.executemany(
            "INSERT INTO answers (decision, kind, item, answer, detail) VALUES (?, ?, ?, ?, ?)",
            [(number, a.kind, a.item, a.answer, json.dumps(dict(a.detail))) for a in answers],
        )
        db.executemany(
            "INSERT INTO changes (decision, path, before, after) VALUES (?, ?, ?, ?)",
            [(number, str(c.path.absolute()), c.before, c.after) for c in changes if c],
        )
        apply_all(changes)
    return Decision(number, summary, answers)


def answers(home: Home, kind: str, item: str | None = None) -> list[Answer]:
    """Every answer of this kind that was not undone, oldest first."""
    if not home.decisions_db.exists():
        return []
    with _opened(home) as db:
        if item is None:
            return _answers(db, f"a.kind = ? AND {_STANDS}", kind)
        return _answers(db, f"a.kind = ? AND a.item = ? AND {_STANDS}", kind, item)


def latest(home: Home, kind: str) -> dict[str, Answer]:
    """The answer that stands for each item."""
    return {answer.item: answer for answer in answers(home, kind)}


def decided_since(home: Home, moment: datetime) -> int:
    """How many of the person's decisions since then still stand."""
    if not home.decisions_db.exists():
        return 0
    query = f"SELECT count(*) FROM decisions d WHERE by_person AND undoes IS NULL AND {_STANDS}"
    with _opened(home) as db:
        return int(db.execute(f"{query} AND at >= ?", (clock.stamp(moment),)).fetchone()[0])


def undo(home: Home, number: int | None = None) -> Decision | None:
    """Take back the person's last decision, or the one given. None when there is none."""
    which = "d.by_person" if number is None else f"d.id = {number:d}"
    with _opened(home) as db, writing(db):
        row = db.execute(
            f"SELECT id, summary FROM decisions d WHERE {which} AND undoes IS NULL AND {_STANDS}"
            " AND NOT EXISTS (SELECT 1 FROM answers WHERE kind = 'kept' AND item = d.id || '')"
            " ORDER BY id DESC LIMIT 1"
        ).fetchone()
        if row is None:
            return None
        try:
            apply_all([change.reverse() for change in reversed(_changes(db, row["id"]))])
        except FileMovedOn as error:
            refusal = error
        else:
            _add(db, f"Undid: {row['summary']}", undoes=row["id"])
            undone = tuple(_answers(db, "d.id = ?", row["id"]))
            return Decision(row["id"], row["summary"], undone)
    # Otherwise this one decision would bar the way to every earlier one.
    decide(home, "Could not undo", Answer("kept", str(row["id"]), "edited since"), by_person=False)
    raise MusterError(
        f"Cannot undo “{row['summary']}”: {refusal.message}",
        hint="Change those lines by hand. Undo again to take back the decision before it.",
    )


def _add(
    db: sqlite3.Connection, summary: str, *, by_person: bool = True, undoes: int | None = None
) -> int:
    row = db.execute(
        "INSERT INTO decisions (at, summary, by_person, undoes) VALUES (?, ?, ?, ?)",
        (clock.stamp(), summary, by_person, undoes),
    )
    return row.lastrowid or 0


def _answers(db: sqlite3.Connection, where: str, *values: object) -> list[Answer]:
    rows = db.execute(
        "SELECT a.kind, a.item, a.answer, a.detail, d.at FROM answers a"
        f" JOIN decisions d ON d.id = a.decision WHERE {where} ORDER BY a.id",
        values,
    )
    return [
        Answer(kind, item, answer, json.loads(detail), datetime.fromisoformat(at))
        for kind, item, answer, detail, at in rows
    ]


def _changes(db: sqlite3.Connection, number: int) -> list[Change]:
    rows = db.execute(
        "SELECT path, before, after FROM changes WHERE decision = ? ORDER BY id", (number,)
    )
    return [Change(Path(path), before, after) for path, before, after in rows]
