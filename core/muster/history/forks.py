"""A turn that several sessions' logs hold belongs to the oldest, whichever was read first."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from heapq import merge

from muster.logs.open_turns import Batch, DraftTurn

_OF_A_SESSION = (
    *("sessions", "hits", "claims", "episodes", "recoveries", "tallies", "firings", "replayed"),
    *("failed_calls", "occasions", "refrains"),
)
_NOTE_START = """
    INSERT INTO starts VALUES (?1, ?2, ?3, ?4, ?5)
    ON CONFLICT DO UPDATE SET began = min(began, ?5)
"""
_JOIN_BRANCHES = """
    UPDATE turns SET previous = found.previous FROM (
        SELECT turn, (SELECT id FROM turns WHERE session = source AND ordinal < b.ordinal
            ORDER BY position DESC) AS previous
        FROM branches b) AS found
    WHERE id = found.turn AND found.previous != coalesce(turns.previous, '')
    RETURNING session, (SELECT source FROM branches WHERE turn = turns.id)
"""
_ADD_SESSION = """
    INSERT OR IGNORE INTO sessions (session, agent, project, folder, lossy)
    SELECT session, agent, ?, folder, lossy FROM starts WHERE session = ?
"""


def note_start(db: sqlite3.Connection, session: str, folder: str, batch: Batch) -> None:
    """A fork repeats its source's times, but its log may open with the time of forking."""
    if first := min((turn.at for turn in batch.turns if turn.session == session), default=""):
        row = [session, batch.agent, folder, batch.lossy, batch.began or first]
        db.execute(_NOTE_START, row)


def note_branch(db: sqlite3.Connection, turn: DraftTurn) -> None:
    """The turn that it follows is in another log, which may not have been read yet."""
    if turn.branches:
        row = [turn.id, turn.session, *turn.branches]
        db.execute("INSERT OR REPLACE INTO branches VALUES (?, ?, ?, ?)", row)


def save_copy(db: sqlite3.Connection, turn: DraftTurn) -> None:
    """Keep the earliest stamping of it, since some releases stamp a copy anew, then the fullest."""
    db.execute(
        "INSERT OR IGNORE INTO copies SELECT session, id, at FROM turns WHERE id = ?", [turn.id]
    )
    db.execute("INSERT OR REPLACE INTO copies VALUES (?, ?, ?)", [turn.session, turn.id, turn.at])
    db.execute(
        "UPDATE turns SET (at, ended, prose, model) = (?2, ?3, iif(?4 = '', prose, ?4), ?5)"
        # A copy that stops before the person broke in has another prompt, and is only a part.
        " WHERE id = ?1 AND prompt = ?6 AND (at > ?2 OR at = ?2 AND ended < ?3)",
        [turn.id, turn.at, turn.ended, turn.prose, turn.model, turn.prompt],
    )
    db.execute("UPDATE turns SET prose = ? WHERE id = ? AND prose = ''", [turn.prose, turn.id])


def settle(
    db: sqlite3.Connection, changed: Collection[str], project_of: Callable[[str], str]
) -> set[str]:
    """Give copied turns and branches to their sources. The sessions that this changes."""
    holders = defaultdict(list)
    for turn, session in db.execute("SELECT turn, session FROM copies"):
        holders[turn].append(session)
    age = cache(lambda session: _age(db, session))
    gained: dict[str, list[sqlite3.Row]] = defaultdict(list)
    for turn, sessions in holders.items():
        if not any(session in changed for session in sessions):
            continue
        query = "SELECT id, session, at, position FROM turns WHERE id = ?"
        if stored := db.execute(query, [turn]).fetchone():
            oldest = min(sessions, key=age)
            db.execute("UPDATE calls SET session = ? WHERE turn = ?", [oldest, turn])
            if oldest != stored["session"]:
                gained[oldest].append(stored)
    losers = {turn["session"] for turns in gained.values() for turn in turns}
    for session, turns in gained.items():
        start = db.execute("SELECT folder FROM starts WHERE session = ?", [session]).fetchone()
        db.execute(_ADD_SESSION, [project_of(start[0] if start else ""), session])
        _number(db, session, sorted(turns, key=lambda turn: (turn["at"], turn["position"])))
    for session in losers:
        if not _number(db, session, []):
            _remove(db, session)
    joined = {session for pair in db.execute(_JOIN_BRANCHES).fetchall() for session in pair}
    return {*gained, *losers, *joined}


def _remove(db: sqlite3.Connection, session: str) -> None:
    """A fork that added nothing is no session, and no scan will come to correct its findings."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    for table in tables.intersection(_OF_A_SESSION):
        db.execute(f"DELETE FROM {table} WHERE session = ?", [session])


def _age(db: sqlite3.Connection, session: str) -> tuple[str, list[str], str]:
    """Where the logs began together, the source is the one that stopped, or went on first."""
    rows = db.execute(
        "SELECT at FROM copies WHERE session = ?1 UNION ALL SELECT at FROM turns t"
        " WHERE session = ?1 AND NOT EXISTS (SELECT 1 FROM copies WHERE turn = t.id) ORDER BY at",
        [session],
    )
    times = [at for (at,) in rows]
    start = db.execute("SELECT began FROM starts WHERE session = ?", [session]).fetchone()
    return max(start[0] if start else "", times[0]), times, session


def _number(db: sqlite3.Connection, session: str, gained: list[sqlite3.Row]) -> int:
    """Put these turns among the session's own, and say how many it then has."""
    own = db.execute("SELECT id, at FROM turns WHERE session = ? ORDER BY position", [session])
    turns = list(merge(gained, own.fetchall(), key=lambda turn: turn["at"]))
    db.executemany(
        "UPDATE turns SET session = ?1, position = ?2,"
        " project = (SELECT project FROM sessions WHERE session = ?1) WHERE id = ?3",
        [(session, position, turn["id"]) for position, turn in enumerate(turns, 1)],
    )
    return len(turns)
