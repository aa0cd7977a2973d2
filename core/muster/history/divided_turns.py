"""Stored turns that a new reading divides, or finds that no person began.

A turn's id stays with its closing words, since those are what labels and verdicts are about.
"""

import sqlite3

from muster.logs.open_turns import DraftTurn

_SPLIT = """
    INSERT INTO turns (id, part_of, prompt, prose, ended, model, origin,
        agent, session, at, previous, project, folder, ordinal, position)
    SELECT ?, id, ?, ?, ?, ?, ?, agent, session, at, previous, project, folder, ordinal, position
    FROM turns WHERE id = ? RETURNING session, position
"""


def split_off(db: sqlite3.Connection, part: DraftTurn, rest: DraftTurn) -> str | None:
    """If `rest` is stored undivided, put `part` before it. Gives the session that holds them."""
    if db.execute("SELECT 1 FROM turns WHERE id = ?", [part.id]).fetchone():
        return None
    words = (part.prompt, part.prose, part.ended, part.model, part.origin)
    if not (added := db.execute(_SPLIT, (part.id, *words, rest.id)).fetchall()):
        return None
    session, position = added[0]
    db.execute(
        "UPDATE turns SET position = position + 1 WHERE session = ? AND position >= ? AND id != ?",
        [session, position, part.id],
    )
    db.execute(
        "UPDATE turns SET prompt = ?, origin = ?, previous = ?, at = ?4, ended = max(ended, ?4)"
        " WHERE id = ?5",
        [rest.prompt, rest.origin, part.id, part.ended, rest.id],
    )
    db.execute("UPDATE branches SET turn = ? WHERE turn = ?", [part.id, rest.id])
    earlier = "UPDATE calls SET turn = ? WHERE turn = ? AND at < ?"
    db.execute(earlier, [part.id, rest.id, part.ended])
    return str(session)


def disown(db: sqlite3.Connection, turn_id: str) -> str | None:
    """The stored prompt was a harness's. Gives the session that holds it."""
    query = "SELECT session, previous FROM turns WHERE id = ? AND origin != 'machine'"
    if not (stored := db.execute(query, [turn_id]).fetchone()):
        return None
    db.execute("UPDATE turns SET origin = 'machine', prompt = '' WHERE id = ?", [turn_id])
    worked = "SELECT 1 FROM turns WHERE id = ?1 AND prose != ''"
    worked += " UNION ALL SELECT 1 FROM calls WHERE turn = ?1"
    if not db.execute(worked, [turn_id]).fetchone():
        # What came next answers the turn before.
        db.execute("UPDATE turns SET previous = ? WHERE previous = ?", [stored[1], turn_id])
        db.execute("UPDATE turns SET previous = NULL WHERE id = ?", [turn_id])
    return str(stored[0])
