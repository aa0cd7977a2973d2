"""Finding turns by their words, and sessions and projects by what a person types for them."""

import re
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from os.path import abspath, expanduser, isdir

from muster.base.errors import MusterError
from muster.base.project import plain_path, project_name, remote_key, repository_key
from muster.base.text import one_line, printable
from muster.base.typed_file import suggestion
from muster.base.words import fts_all, keywords, stem

_SHORTEST_ID = 4
_CONTEXT = 40


@dataclass(frozen=True, slots=True)
class Found:
    id: str
    session: str
    agent: str
    project: str
    at: datetime
    excerpt: str


def search(
    db: sqlite3.Connection, text: str, *, project: str = "", agent: str = "", limit: int = 20
) -> list[Found]:
    """Turns that hold every word, the best first. Nothing typed is ever query syntax."""
    if not (query := fts_all(text, prefix=True)):
        return []
    rows = db.execute(
        "SELECT t.id, t.session, t.agent, t.project, t.at, t.prompt, t.prose, turns_fts.calls"
        " FROM turns_fts JOIN turns t ON t.n = turns_fts.rowid"
        " WHERE turns_fts MATCH ?1 AND ?2 IN ('', t.project) AND ?3 IN ('', t.agent)"
        " ORDER BY rank LIMIT ?4",
        [query, project, printable(agent), limit],
    )
    roots = [stem(word) for word in keywords(text)[:64]]
    return [
        Found(id, session, by, key, datetime.fromisoformat(at), _excerpt(texts, roots))
        for id, session, by, key, at, *texts in rows
    ]


def _excerpt(texts: list[str], roots: list[str]) -> str:
    best = max(texts, key=lambda text: sum(root in text.lower() for root in roots))
    first = re.search(rf"(?<![a-z])(?:{'|'.join(map(re.escape, roots))})", best, re.IGNORECASE)
    start = max(first.start() - _CONTEXT, 0) if first else 0
    if start:  # at a word's beginning
        start = best.find(" ", start, start + _CONTEXT) + 1 or start
    return ("…" if start else "") + one_line(best[start:], 160)


def sessions_named(db: sqlite3.Connection, typed: str) -> set[str]:
    """Sessions by their id or a turn's, whole or by its first characters."""
    typed = typed.strip()
    if not typed.isprintable():
        return set()
    if db.execute("SELECT 1 FROM sessions WHERE session = ?", [typed]).fetchone():
        return {typed}
    if len(typed) < _SHORTEST_ID:
        return set()
    rows = db.execute(
        "SELECT session FROM sessions WHERE session BETWEEN ?1 AND ?2"
        " UNION SELECT session FROM turns WHERE id BETWEEN ?1 AND ?2",
        [typed.lower(), f"{typed.lower()}\U0010ffff"],
    )
    return {session for (session,) in rows}


def sessions_among(ids: set[str], typed: str) -> set[str]:
    """The same among ids that are not stored."""
    typed = typed.strip()
    started = {id for id in ids if len(typed) >= _SHORTEST_ID and id.startswith(typed.lower())}
    return ids & {typed} or started


def one_session(found: set[str], typed: str) -> str:
    if not found:
        raise MusterError(
            f"No stored session or turn has the id {typed!r}",
            hint="`muster history list` and `muster history search` show ids.",
        )
    if len(found) > 1:
        some = ", ".join(sorted(found)[:5])
        raise MusterError(
            f"{typed!r} could be {len(found)} sessions", hint=f"Give more of it: {some}"
        )
    return next(iter(found))


def one_project(keys: set[str], typed: str) -> str:
    """The key that a name, a key, a remote or a folder stands for."""
    typed = typed.strip()
    folder = plain_path(abspath(expanduser(typed)))
    exact = {plain_path(typed).lower(), remote_key(typed), folder.lower()} - {""}
    found = {key for key in keys if key.lower() in exact}
    found = found or {key for key in keys if project_name(key).lower() == typed.lower()}
    found = found or keys & {isdir(folder) and repository_key(folder)}
    if not found:
        names = sorted({project_name(key) for key in keys})
        hint = suggestion(typed, names) if names else "`muster mine` imports your logs."
        raise MusterError(f"No stored project is called {typed!r}", hint=hint)
    if len(found) > 1:
        raise MusterError(
            f"{len(found)} projects are called {typed!r}",
            hint=f"Give one of: {', '.join(sorted(found))}",
        )
    return found.pop()
