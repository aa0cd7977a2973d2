"""Erasing sessions from one copy of history.db, which may be an old snapshot."""

import sqlite3
from collections.abc import Callable, Collection

from muster.base.database import compacted, writing
from muster.history import last_import, saving
from muster.history.projects import Projects
from muster.history.saving import tables_with


def sessions_in(db: sqlite3.Connection, projects: Projects, project: str) -> set[str]:
    """Those too that only a hook has told of."""
    found: set[str] = set()
    for table in tables_with(db, "session") & tables_with(db, "folder") - {"turns", "calls"}:
        rows = db.execute(f'SELECT DISTINCT session, folder FROM "{table}"')
        found |= {session for session, folder in rows if projects.key(folder or "") == project}
    elsewhere = db.execute("SELECT session FROM sessions WHERE project != ?", [project])
    return found - {session for (session,) in elsewhere} - {""}


def erase(
    db: sqlite3.Connection,
    sessions: Collection[str],
    drop_quotes: Callable[[sqlite3.Connection, Collection[str]], None],
    turns: Collection[str] = (),
) -> None:
    """From every table with a `session` column, whoever owns it, down to the free pages.

    `drop_quotes` is given the sessions that a fork joins to these, and so may quote them.
    `turns` go too, where this copy has them under a fork's name.
    """
    db.execute("PRAGMA secure_delete=ON")
    with writing(db):
        forks = _joined_by_a_fork(db, sessions)
        saving.remove_sessions(db, sessions)
        forks |= _remove_turns(db, turns)
        drop_quotes(db, forks)
        saving.mark_changed(db, forks)
        if last := last_import.recorded(db):
            last.problems = [p for p in last.problems if not any(s in p.path for s in sessions)]
            last_import.record(db, last)
        saving.compact_index(db)
    if not compacted(db):
        raise sqlite3.OperationalError("another program is reading it")


def holds_any(db: sqlite3.Connection, sessions: Collection[str], turns: Collection[str]) -> bool:
    for table in tables_with(db, "session") - {"calls", "turns"}:
        rows = db.execute(f'SELECT DISTINCT session FROM "{table}"')
        if any(session in sessions for (session,) in rows):
            return True
    return bool(_holders(db, turns))


def of_others(db: sqlite3.Connection, turns: Collection[str], own: str) -> set[str]:
    return {turn for turn, session in _holders(db, turns).items() if session != own}


def _holders(db: sqlite3.Connection, turns: Collection[str]) -> dict[str, str]:
    query = "SELECT session FROM turns WHERE id = ?"
    return {turn: session for turn in turns for (session,) in db.execute(query, [turn])}


def _remove_turns(db: sqlite3.Connection, turns: Collection[str]) -> set[str]:
    """Gives the sessions that held them. Only a scan can tell which of their findings remain."""
    holders = _holders(db, turns)
    each = [(turn,) for turn in holders]
    db.executemany("DELETE FROM turns_fts WHERE rowid IN (SELECT n FROM turns WHERE id = ?)", each)
    db.executemany("DELETE FROM turns WHERE id = ?", each)
    for table in tables_with(db, "turn"):
        db.executemany(f'DELETE FROM "{table}" WHERE turn = ?', each)
    sessions = set(holders.values())
    for table in tables_with(db, "call") - tables_with(db, "turn"):
        gone = f'DELETE FROM "{table}" WHERE session = ? AND call NOT IN (SELECT id FROM calls)'
        db.executemany(gone, [(session,) for session in sessions])
    left = "SELECT 1 FROM turns WHERE session = ?"
    emptied = {session for session in sessions if not db.execute(left, [session]).fetchone()}
    saving.remove_sessions(db, emptied)
    return sessions


def _joined_by_a_fork(db: sqlite3.Connection, sessions: Collection[str]) -> set[str]:
    pairs = db.execute(
        "SELECT a.session, b.session FROM turns a JOIN turns b ON b.previous = a.id"
        " WHERE a.session != b.session"
    )
    return {s for pair in pairs if any(one in sessions for one in pair) for s in pair} - {*sessions}
