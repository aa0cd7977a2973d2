"""Turns of a lossy log, once the session's full log has replaced them under ids of its own."""

import sqlite3
from collections.abc import Mapping, Sequence


def set_aside(db: sqlite3.Connection, session: str) -> None:
    db.execute(
        "INSERT OR REPLACE INTO stand_ins SELECT id, session, prompt, prose, NULL FROM turns"
        " WHERE session = ?",
        [session],
    )


def waiting(db: sqlite3.Connection) -> list[str]:
    """Sessions whose turns were set aside and not yet settled."""
    rows = db.execute("SELECT DISTINCT session FROM stand_ins WHERE heir IS NULL")
    return [session for (session,) in rows]


def find_heirs(db: sqlite3.Connection) -> dict[str, str]:
    """The turn that took the place of each one set aside, where there is no doubt about it."""
    heirs = {}
    for session in waiting(db):
        words = "SELECT id, prompt, prose FROM {} WHERE session = ?"
        turns = db.execute(words.format("turns"), [session]).fetchall()
        for old in db.execute(words.format("stand_ins"), [session]):
            if heir := _heir(old, turns):
                heirs[old["id"]] = heir
    return heirs


def settle(db: sqlite3.Connection, heirs: Mapping[str, str]) -> None:
    """Keep only the way from each old id to its heir."""
    settled = "UPDATE stand_ins SET heir = ?2, prompt = '', prose = '' WHERE id = ?1"
    db.executemany(settled, heirs.items())
    db.execute("DELETE FROM stand_ins WHERE heir IS NULL")


def _heir(old: sqlite3.Row, turns: Sequence[sqlite3.Row]) -> str | None:
    asked = {turn["id"] for turn in turns if turn["prompt"] == old["prompt"]}
    # An export may run earlier words into the closing ones.
    said = {turn["id"] for turn in turns if turn["prose"] and old["prose"].endswith(turn["prose"])}
    candidates: set[str] = asked & said or asked or said
    return candidates.pop() if len(candidates) == 1 else None
