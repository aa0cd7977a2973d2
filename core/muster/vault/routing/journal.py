"""What routing is about to do, and what it did. Written first, so a killed run can be finished."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import astuple, dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from muster.base import clock
from muster.base.change import Change
from muster.base.database import Schema, opened, writing
from muster.base.ids import text_id
from muster.vault.folder import Vault, history_file
from muster.vault.inbox import parse_line

if TYPE_CHECKING:
    from sqlite_utils import Database

KEPT_DAYS = 30
MAY_REPLACE, DISAGREES = "It may replace", "It disagrees with"

SCHEMA = Schema("routing")


@SCHEMA.step
def m001_routing(db: "Database") -> None:
    db.table("routing_runs").create(
        {"id": int, "vault": str, "at": str, "stage": str, "errors": str}, pk="id"
    )
    db.table("routing_images").create({"run": int, "file": str, "before": bytes, "after": bytes})
    texts = dict.fromkeys(("source", "file", "written", "replaced", "by", "closest"), str)
    db.table("routing_facts").create({"run": int, **texts, "line": int, "echoed": int})
    db.table("routing_waits").create(
        {"vault": str, "source": str, "reason": str, "held": int}, pk=("vault", "source")
    )


class RoutingPhase(StrEnum):
    WRITING = "writing"
    PROVED = "proved"
    CLOSED = "closed"
    """Proved a second time, by the next run."""
    UNDONE = "undone"
    RESTORED = "restored"
    """From a backup, or redacted since. Its images are gone or masked, so it cannot be undone."""


@dataclass(frozen=True, slots=True)
class Filed:
    """An inbox line, and where it went."""

    source: str
    file: str = ""
    written: str = ""
    """The line in the note, without its bullet."""
    replaced: str = ""
    by: str = ""
    """The model that chose the note; empty when code did."""
    closest: str = ""
    """Without an echo: the nearest added line, and how it differs."""
    line: int = 0
    echoed: bool = False
    """The fact was read back from the note: see `echo.py`."""

    @property
    def fact(self) -> str:
        return parse_line(self.source).fact


@dataclass(frozen=True, slots=True)
class Waiting:
    """An inbox line that routing left where it was."""

    source: str
    reason: str
    held: bool = False
    """Routing will not try it again: it needs the person."""

    @property
    def disagrees(self) -> bool:
        return self.reason.startswith((MAY_REPLACE, DISAGREES))


@dataclass(frozen=True, slots=True)
class RoutingRun:
    id: int
    at: datetime
    changes: dict[str, Change]
    facts: list[Filed]
    errors: list[str]
    """The lint errors that these files had beforehand."""

    @property
    def by_owner(self) -> dict[str, list[str]]:
        """Each changed note with its changed files, in the order to write them."""
        owners = dict.fromkeys(fact.file for fact in self.facts if fact.file in self.changes)
        return {
            owner: [file for file in (history_file(owner), owner) if file in self.changes]
            for owner in owners
        }


def line_id(source: str) -> str:
    return text_id(source, 16)


def _opened(vault: Vault) -> AbstractContextManager[sqlite3.Connection]:
    return opened(vault.home.decisions_db, SCHEMA, durable=True)


def begin(
    vault: Vault, changes: dict[str, Change], facts: list[Filed], errors: list[str]
) -> RoutingRun:
    with _opened(vault) as db, writing(db):
        number = db.execute(
            "INSERT INTO routing_runs (vault, at, stage, errors) VALUES (?, ?, ?, ?)",
            (vault.key, clock.stamp(), RoutingPhase.WRITING, json.dumps(errors)),
        ).lastrowid
        db.executemany(
            "INSERT INTO routing_images VALUES (?, ?, ?, ?)",
            [(number, file, change.before, change.after) for file, change in changes.items()],
        )
        run = RoutingRun(number or 0, clock.now(), changes, facts, errors)
        _store(db, run, facts)
        _prune(db)
    return run


def advance(vault: Vault, run: RoutingRun, phase: RoutingPhase, facts: Sequence[Filed]) -> None:
    """Move a run on, keeping only these facts, and only the images of files that it changed."""
    with _opened(vault) as db, writing(db):
        db.execute("UPDATE routing_runs SET stage = ? WHERE id = ?", (phase, run.id))
        db.execute(
            "DELETE FROM routing_images"
            " WHERE run = ? AND file NOT IN (SELECT value FROM json_each(?))",
            (run.id, json.dumps(list(run.changes))),
        )
        _store(db, run, facts)


def last_run(vault: Vault, *phases: RoutingPhase, number: int | None = None) -> RoutingRun | None:
    """The newest run in one of these phases that moved any line, or the one with this number."""
    if not vault.home.decisions_db.exists():
        return None
    with _opened(vault) as db:
        row = db.execute(
            "SELECT id, at, errors FROM routing_runs WHERE vault = ?"
            " AND stage IN (SELECT value FROM json_each(?))"
            " AND id IN (SELECT run FROM routing_facts) AND id = coalesce(?, id) ORDER BY id DESC",
            (vault.key, json.dumps(phases), number),
        ).fetchone()
        if row is None:
            return None
        images = db.execute(
            "SELECT file, before, after FROM routing_images WHERE run = ? ORDER BY rowid", row[:1]
        )
        changes = {file: Change(vault.root / file, before, after) for file, before, after in images}
        facts = [fact for _, fact in _facts(db, "r.id = ?", row["id"])]
    at = datetime.fromisoformat(row["at"])
    return RoutingRun(row["id"], at, changes, facts, json.loads(row["errors"]))


def departures(vault: Vault, *, echoed: bool) -> list[tuple[datetime, Filed]]:
    """The lines that left the inbox, with or without an echo, and when. Oldest first."""
    if not vault.home.decisions_db.exists():
        return []
    with _opened(vault) as db:
        where = "vault = ? AND stage != ? AND echoed = ?"
        return _facts(db, where, vault.key, RoutingPhase.WRITING, echoed)


def waits(vault: Vault) -> dict[str, Waiting]:
    if not vault.home.decisions_db.exists():
        return {}
    with _opened(vault) as db:
        rows = db.execute(
            "SELECT source, reason, held FROM routing_waits WHERE vault = ?", (vault.key,)
        )
        return {source: Waiting(source, reason, bool(held)) for source, reason, held in rows}


def keep_waiting(vault: Vault, waiting: Iterable[Waiting], *, only: bool = False) -> None:
    """Note why these lines wait. With `only`, forget every other line."""
    with _opened(vault) as db, writing(db):
        if only:
            db.execute("DELETE FROM routing_waits WHERE vault = ?", (vault.key,))
        db.executemany(
            "INSERT OR REPLACE INTO routing_waits VALUES (?, ?, ?, ?)",
            [(vault.key, *astuple(one)) for one in waiting],
        )


def close_for_good(db: sqlite3.Connection, run: int) -> bool:
    """A run whose record is about to be masked cannot be proved again or undone.

    False for one that was cut short: its record must stay exact, to put its files back.
    """
    row = db.execute("SELECT stage FROM routing_runs WHERE id = ?", (run,)).fetchone()
    if row and row[0] in (RoutingPhase.PROVED, RoutingPhase.CLOSED):
        db.execute("UPDATE routing_runs SET stage = ? WHERE id = ?", (RoutingPhase.RESTORED, run))
    return not row or row[0] != RoutingPhase.WRITING


def mark_restored(database: Path) -> None:
    """A run that was cut short goes: its lines had not yet left the inbox."""
    with opened(database, SCHEMA) as db, writing(db):
        cut_short = "SELECT id FROM routing_runs WHERE stage = ?"
        db.execute(f"DELETE FROM routing_facts WHERE run IN ({cut_short})", (RoutingPhase.WRITING,))
        db.execute("UPDATE routing_runs SET stage = ?", (RoutingPhase.RESTORED,))


def follow_vault(vault: Vault) -> None:
    """On another machine the vault has another path. Its name must point to one restored vault."""
    if not vault.home.decisions_db.exists():
        return
    with _opened(vault) as db, writing(db):
        rows = db.execute(
            "SELECT DISTINCT vault FROM routing_runs WHERE stage = ? AND vault GLOB ?",
            (RoutingPhase.RESTORED, f"{vault.key.rpartition('-')[0]}-????????"),
        ).fetchall()
        if len(rows) == 1:
            for table in ("routing_runs", "routing_waits"):
                moved = f"UPDATE OR IGNORE {table} SET vault = ? WHERE vault = ?"
                db.execute(moved, (vault.key, rows[0][0]))


def _store(db: sqlite3.Connection, run: RoutingRun, facts: Sequence[Filed]) -> None:
    db.execute("DELETE FROM routing_facts WHERE run = ?", (run.id,))
    db.executemany(
        "INSERT INTO routing_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(run.id, *astuple(fact)) for fact in facts],
    )


def _facts(db: sqlite3.Connection, where: str, *values: object) -> list[tuple[datetime, Filed]]:
    rows = db.execute(
        'SELECT at, source, file, written, replaced, "by", closest, line, echoed'
        f" FROM routing_facts f JOIN routing_runs r ON r.id = f.run WHERE {where} ORDER BY f.rowid",
        values,
    )
    return [
        (datetime.fromisoformat(at), Filed(source, file, written, old, by, near, line, bool(echo)))
        for at, source, file, written, old, by, near, line, echo in rows
    ]


def _prune(db: sqlite3.Connection) -> None:
    """A line with no echo is never forgotten: this may be its only copy."""
    # A run dated in the future is as old as those after it. It is this clock that may be wrong.
    old = (
        "SELECT id FROM routing_runs WHERE stage NOT IN ('writing', 'proved') AND (at < ?1"
        " OR at > ?2 AND id < (SELECT max(id) FROM routing_runs WHERE at < ?1))"
    )
    cutoff = (clock.stamp(clock.now() - timedelta(days=KEPT_DAYS)), clock.stamp(clock.horizon()))
    db.execute(f"DELETE FROM routing_images WHERE run IN ({old})", cutoff)
    db.execute(f"DELETE FROM routing_facts WHERE echoed AND run IN ({old})", cutoff)
    db.execute("DELETE FROM routing_images WHERE run NOT IN (SELECT run FROM routing_facts)")
    db.execute("DELETE FROM routing_runs WHERE id NOT IN (SELECT run FROM routing_facts)")
