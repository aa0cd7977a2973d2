"""Adding to history.db what a copy of it has and it lacks. Nothing stored is lost by it."""

import sqlite3
from pathlib import Path

from muster.base.database import writing
from muster.history import forks, saving

# What the next import works out for itself, and what a trigger keeps.
_NOT_MERGED = ("_sqlite_migrations", "logs", "history_state", "firing_groups")

_BY_FULLNESS = """
    SELECT session FROM main.sessions here JOIN saved.sessions there USING (session)
    WHERE here.lossy = ? AND there.lossy = ?
"""
_SHARE_TURNS = """
    INSERT OR IGNORE INTO main.copies SELECT {0}.session, id, {0}.at
    FROM main.turns here JOIN saved.turns there USING (id) WHERE here.session != there.session
"""
_LONGER_TURNS = """
    SELECT there.origin, there.prompt, there.prose, there.ended, there.model, id
    FROM main.turns here JOIN saved.turns there USING (id)
    WHERE there.ended > here.ended AND there.at = here.at AND there.prompt = here.prompt
"""
_DROP_UNANSWERED_CALLS = """
    DELETE FROM main.calls WHERE outcome = 'no result' AND EXISTS
        (SELECT 1 FROM saved.calls there WHERE there.id = main.calls.id AND outcome != 'no result')
"""
_WITH_THE_TURN_BEFORE = """
    SELECT session FROM turns WHERE id IN (?1, (SELECT previous FROM turns WHERE id = ?1))
"""
_DROP_IF_EMPTY = """
    DELETE FROM sessions WHERE session = ?1 AND NOT EXISTS (SELECT 1 FROM turns WHERE session = ?1)
"""
_SHARED_POSITION = "SELECT 1 FROM turns WHERE session = ? GROUP BY position HAVING count(*) > 1"
_NEW = "SELECT {0} FROM saved.{1} WHERE id NOT IN (SELECT id FROM main.{1})"


def merge(db: sqlite3.Connection, copy: Path) -> bool:
    """Whether any turn was gained or filled in. The copy is spent, and has the same tables."""
    db.execute("ATTACH ? AS saved", [str(copy)])
    try:
        with writing(db):
            return _merge(db)
    finally:
        db.execute("DETACH saved")


def _merge(db: sqlite3.Connection) -> bool:
    _prefer_full_logs(db)
    shared = sum(db.execute(_SHARE_TURNS.format(side)).rowcount for side in ("here", "there"))
    longer = db.execute(_LONGER_TURNS).fetchall()
    db.executemany(
        "UPDATE main.turns SET (origin, prompt, prose, ended, model) = (?, ?, ?, ?, ?)"
        " WHERE id = ?",
        map(tuple, longer),
    )
    db.execute(_DROP_UNANSWERED_CALLS)
    turns = {row["id"] for row in longer} | _column(db, _NEW.format("id", "turns"))
    turns |= _column(db, _NEW.format("turn", "calls"))
    stored_before = _column(db, "SELECT session FROM main.sessions")
    db.execute("UPDATE saved.clues SET revision = NULL")  # each database counts its own
    changed = {session for table in _tables(db) for session in _add_rows(db, table)}
    for turn in turns:
        changed |= _column(db, _WITH_THE_TURN_BEFORE, turn)
    for session in changed & stored_before:
        if db.execute(_SHARED_POSITION, [session]).fetchone():  # each database counted from one
            saving.put_in_order(db, session)
    if shared:
        changed |= _column(db, "SELECT session FROM main.copies")
    changed |= forks.settle(db, changed, lambda folder: folder)
    db.executemany(_DROP_IF_EMPTY, [(session,) for session in changed])
    saving.index_turns(db, turns)
    saving.mark_changed(db, changed)
    return bool(turns or shared)


def _prefer_full_logs(db: sqlite3.Connection) -> None:
    """A lossy log's turns have other ids, so they cannot be merged with the full log's."""
    for session in _column(db, _BY_FULLNESS, True, False):
        saving.make_way(db, session)
    for session in _column(db, _BY_FULLNESS, False, True):
        db.execute(
            "INSERT OR IGNORE INTO main.stand_ins SELECT id, session, prompt, prose, NULL"
            " FROM saved.turns WHERE session = ?",
            [session],
        )
        for table in ("turns", "calls"):
            db.execute(f"DELETE FROM saved.{table} WHERE session = ?", [session])


def _tables(db: sqlite3.Connection) -> list[str]:
    listing = "SELECT name FROM {}.sqlite_master WHERE type = 'table'"
    names = _column(db, listing.format("main")) & _column(db, listing.format("saved"))
    return sorted(n for n in names - {*_NOT_MERGED} if not n.startswith(("turns_fts", "sqlite_")))


def _add_rows(db: sqlite3.Connection, table: str) -> set[str]:
    """Whoever owns the table. Gives the sessions that gained a row."""
    columns = db.execute(f'PRAGMA main.table_info("{table}")').fetchall()
    keys = [column for column in columns if column["pk"]]
    if len(keys) == 1 and keys[0]["type"] == "INTEGER":  # a row number means nothing elsewhere
        columns.remove(keys[0])
    names = ", ".join(f'"{column["name"]}"' for column in columns)
    keyed = any(index["unique"] for index in db.execute(f'PRAGMA main.index_list("{table}")'))
    by_session = any(column["name"] == "session" for column in columns)
    rows = f'SELECT {names} FROM saved."{table}"'
    if keyed:
        rows += " ORDER BY rowid"
    elif by_session:
        rows += f' WHERE session NOT IN (SELECT session FROM main."{table}") ORDER BY rowid'
    else:
        rows += f' EXCEPT SELECT {names} FROM main."{table}"'
    last = db.execute(f'SELECT coalesce(max(rowid), 0) FROM main."{table}"').fetchone()[0]
    db.execute(f'INSERT OR IGNORE INTO main."{table}" ({names}) {rows}')
    added = f'SELECT DISTINCT session FROM main."{table}" WHERE rowid > ?'
    return _column(db, added, last) if by_session else set()


def _column(db: sqlite3.Connection, query: str, *values: object) -> set[str]:
    return {row[0] for row in db.execute(query, values) if row[0] is not None}
