"""Moving stored sessions to the project that they have turned out to belong to."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime

from muster.base.project import plain_path, repository_key
from muster.base.workers import Workers
from muster.history import saving, store
from muster.history.by_session import work_through
from muster.history.checkouts import Visit, group, pooled
from muster.history.projects import Projects
from muster.history.repository_clues import Clues, read_clues


def regroup(
    db: sqlite3.Connection,
    projects: Projects,
    stored_before: Collection[str],
    workers: Workers | None = None,
) -> None:
    """Call it inside a transaction. What was `stored_before` stays, even if it is excluded."""
    rows = db.execute("SELECT session, folder, project FROM sessions").fetchall()
    visits = list(_visits(db, projects, workers))
    grouped = group(visits)
    _record(db, visits, grouped)
    projects.refresh()
    keys = {
        row["session"]: projects.key(row["folder"], grouped.get(row["session"])) for row in rows
    }
    moved = [(keys[session], session) for session, _, old in rows if keys[session] != old]
    if not visits:
        _record_renames(db, {row["session"]: row["project"] for row in rows}, keys, stored_before)
    for table in ("sessions", "turns"):
        db.executemany(f"UPDATE {table} SET project = ? WHERE session = ?", moved)
    saving.mark_changed(db, [session for _, session in moved])
    still_read = [(store.revision(db), session) for _, session in moved if session in grouped]
    db.executemany("UPDATE clues SET revision = ? WHERE session = ?", still_read)
    new = (row for row in rows if row["session"] not in stored_before)
    _withhold(db, [s for s, folder, _ in new if projects.excluded(folder, grouped.get(s))])


def _visits(db: sqlite3.Connection, projects: Projects, workers: Workers | None) -> Iterator[Visit]:
    rows = db.execute(
        "SELECT session, folder, started, s.revision, c.revision AS read, remote, found"
        " FROM sessions s LEFT JOIN clues c USING (session) WHERE folder != ''"
    ).fetchall()
    logged = defaultdict(set)
    for row in rows:
        logged[plain_path(row["folder"])].add(row["remote"])
    on_disk = {folder for folder in logged if _is_on_disk(folder)}
    if len(on_disk) == len(logged):
        return
    found = _clues(db, rows, workers)
    for row in rows:
        folder = plain_path(row["folder"])
        key = projects.own_key(folder)
        if projects.aliased(folder, key) != key:
            continue  # the person has said where it belongs
        clues = Clues(**json.loads(found[row["session"]]))
        if row["remote"]:
            clues.remotes.insert(0, row["remote"])
        remembered = projects.remembers(folder) and key not in logged[folder]
        settled = folder in on_disk or remembered
        started = datetime.fromisoformat(row["started"])
        yield Visit(row["session"], started, folder, key, settled, folder in on_disk, clues)


def _is_on_disk(folder: str) -> bool:
    return os.path.isdir(folder) or (not pooled(folder) and bool(repository_key(folder)))


def _clues(
    db: sqlite3.Connection, rows: list[sqlite3.Row], workers: Workers | None
) -> dict[str, str]:
    """Each session's, as JSON. Only those of changed sessions are read."""
    found = {row["session"]: row["found"] for row in rows}
    changed = [row for row in rows if row["read"] != row["revision"]]
    starts = [(row["session"], row["folder"]) for row in changed]
    work_through(db, workers, starts, _read_clues, found.update)
    db.executemany(
        "INSERT OR REPLACE INTO clues VALUES (?, ?, ?, ?)",
        [
            (row["session"], row["remote"], row["revision"], found[row["session"]])
            for row in changed
        ],
    )
    return found


def _read_clues(db: sqlite3.Connection, starts: Sequence[tuple[str, str]]) -> dict[str, str]:
    found = {session: read_clues(db, session, folder) for session, folder in starts}
    return {session: json.dumps(asdict(clues)) for session, clues in found.items()}


def _record(db: sqlite3.Connection, visits: list[Visit], grouped: Mapping[str, str]) -> None:
    """Rows outlast their sessions, or a forgotten project's folders would be imported again."""
    stored = dict(db.execute("SELECT session, project FROM sessions").fetchall())
    became: dict[str, set[str]] = defaultdict(set)
    for visit in visits:
        for former in (visit.key, visit.folder, stored[visit.session]):
            became[former].add(grouped[visit.session])
    present = set(grouped.values())
    for former, keys in became.items():
        if former in present or len(keys) > 1:
            db.execute("DELETE FROM regrouped WHERE former = ?", [former])
        else:
            _became(db, former, *keys)


def _record_renames(
    db: sqlite3.Connection,
    stored: Mapping[str, str],
    keys: Mapping[str, str],
    stored_before: Collection[str],
) -> None:
    """Every folder is on disk, so a project that has lost all its sessions was renamed."""
    became: dict[str, set[str]] = defaultdict(set)
    for session in stored.keys() & stored_before:
        became[stored[session]].add(keys[session])
    present = set(keys.values())
    db.executemany("DELETE FROM regrouped WHERE former = ?", [(key,) for key in present])
    for former, later in became.items():
        if former and former not in present and len(later) == 1:
            _became(db, former, *later)


def _became(db: sqlite3.Connection, former: str, project: str) -> None:
    db.execute("INSERT OR REPLACE INTO regrouped VALUES (?, ?)", [former, project])
    db.execute("UPDATE regrouped SET project = ?2 WHERE project = ?1", [former, project])


def _withhold(db: sqlite3.Connection, sessions: Collection[str]) -> None:
    """Only their calls could show that these were of an excluded project."""
    if not sessions:
        return
    db.execute("PRAGMA secure_delete=ON")
    saving.remove_sessions(db, sessions)
    saving.compact_index(db)
    for session in sessions:
        saving.withhold(db, session)
