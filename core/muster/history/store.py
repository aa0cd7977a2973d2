"""history.db: its tables, and reading turns back out of them."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter

from muster.base.database import Schema, opened
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.words import FTS_TOKENIZER
from muster.logs.turn import Action, Assertions, Call, Origin, Outcome, Turn

SCHEMA = Schema("history")
SCHEMA.script(
    "m001_history",
    f"""
    CREATE TABLE sessions (
        session TEXT PRIMARY KEY, agent TEXT, project TEXT, folder TEXT, started TEXT, ended TEXT,
        lossy INTEGER, revision INTEGER);
    CREATE INDEX sessions_revision ON sessions (revision);
    CREATE INDEX sessions_project ON sessions (project, ended);

    CREATE TABLE turns (
        n INTEGER PRIMARY KEY, position INTEGER, ordinal INTEGER, id TEXT UNIQUE, agent TEXT,
        session TEXT, origin TEXT, at TEXT, ended TEXT, previous TEXT, project TEXT, folder TEXT,
        model TEXT, prompt TEXT, prose TEXT);
    CREATE INDEX turns_session ON turns (session, position);
    CREATE INDEX turns_previous ON turns (previous);
    CREATE INDEX turns_at ON turns (at, origin);
    CREATE INDEX turns_project ON turns (project, at);
    CREATE VIRTUAL TABLE turns_fts USING fts5(prompt, prose, calls, tokenize='{FTS_TOKENIZER}');

    CREATE TABLE calls (
        n INTEGER PRIMARY KEY, exit_code INTEGER, cut INTEGER, id TEXT UNIQUE, ref TEXT, turn TEXT,
        session TEXT, subagent TEXT, at TEXT, tool TEXT, action TEXT, outcome TEXT, shell TEXT,
        folder TEXT, paths TEXT, command TEXT, output TEXT);
    CREATE INDEX calls_turn ON calls (turn);
    CREATE INDEX calls_session ON calls (session);

    CREATE TABLE stand_ins (id TEXT PRIMARY KEY, session TEXT, prompt TEXT, prose TEXT, heir TEXT);
    CREATE TABLE logs (
        path_digest TEXT PRIMARY KEY, stamp TEXT, bookmark TEXT, bytes_digest TEXT, size INTEGER);
    CREATE TABLE folders (folder TEXT PRIMARY KEY, project TEXT);
    CREATE TABLE history_state (name TEXT PRIMARY KEY, value TEXT);
    """,
)
SCHEMA.script(
    "m002_remarks_and_assertions",
    """
    ALTER TABLE calls ADD COLUMN remark TEXT NOT NULL DEFAULT '';
    ALTER TABLE calls ADD COLUMN assertions TEXT;
    """,
)
SCHEMA.script(
    "m003_parts_and_refrains",
    """
    ALTER TABLE calls ADD COLUMN cosmetic INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE turns ADD COLUMN part_of TEXT;
    CREATE TABLE refrains (session TEXT, digest TEXT, prompts INTEGER);
    CREATE INDEX refrains_session ON refrains (session);
    CREATE INDEX refrains_digest ON refrains (digest, prompts);
    """,
)
SCHEMA.script(
    "m004_projects_and_forks",
    """
    CREATE TABLE clues (session TEXT PRIMARY KEY, remote TEXT, revision INTEGER, found TEXT);
    CREATE TABLE regrouped (former TEXT PRIMARY KEY, project TEXT);
    CREATE TABLE starts (
        session TEXT PRIMARY KEY, agent TEXT, folder TEXT, lossy INTEGER, began TEXT);
    CREATE TABLE copies (session TEXT, turn TEXT, at TEXT, PRIMARY KEY (turn, session));
    CREATE INDEX copies_session ON copies (session);
    CREATE TABLE branches (turn TEXT PRIMARY KEY, session TEXT, source TEXT, ordinal INTEGER);
    """,
)

# The one thing here that another package's SQL may name: to join its own rows to their turns,
# where a call for each row would be slow. Keep its columns when the tables change.
SCHEMA.script(
    "m005_turn_view",
    """
    CREATE VIEW turn_view AS
        SELECT n, id, session, position, previous, origin, agent, project, at, prompt, prose
        FROM turns;
    """,
)
SCHEMA.script(
    "m006_credentials",
    "CREATE TABLE credentials (session TEXT, variable TEXT, PRIMARY KEY (session, variable));",
)


@dataclass(frozen=True, slots=True)
class Session:
    session: str
    agent: str
    project: str
    folder: str
    started: datetime
    ended: datetime


@dataclass(frozen=True, slots=True)
class Totals:
    sessions: int
    human_messages: int
    tool_calls: int


def history_db(home: Home, *schemas: Schema) -> AbstractContextManager[sqlite3.Connection]:
    """history.db, with the tables of these other packages too."""
    return opened(home.history_db, SCHEMA, *schemas)


def get_turn(db: sqlite3.Connection, turn_id: str) -> Turn | None:
    """For the id of a turn that a full log has replaced, the turn that took its place."""
    present = "id = coalesce((SELECT heir FROM stand_ins WHERE id = ?1), ?1)"
    return next(iter(_turns(db, present, [turn_id])), None)


def stored_turn(db: sqlite3.Connection, turn_id: str) -> Turn:
    if (turn := get_turn(db, turn_id)) is None:
        raise MusterError(
            f"Turn {turn_id} is not in the history", hint="It may have been forgotten."
        )
    return turn


def get_call(db: sqlite3.Connection, call_id: str) -> Call | None:
    row = db.execute(f"SELECT {_CALL} FROM calls WHERE id = ?", [call_id]).fetchone()
    return _call(row) if row else None


def reply_to(db: sqlite3.Connection, turn_id: str) -> Turn | None:
    """The turn whose prompt answers this one, whatever its origin. After a fork, the first."""
    first = "n = (SELECT n FROM turns WHERE previous = ? ORDER BY at, position LIMIT 1)"
    return next(iter(_turns(db, first, [turn_id])), None)


def session_turns(db: sqlite3.Connection, session: str) -> list[Turn]:
    """The turns that this session added, in order."""
    return _turns(db, "session = ?", [session])


def conversation(db: sqlite3.Connection, session: str) -> list[Turn]:
    """A session's turns, after those that it inherited by a fork or a resume."""
    turns, seen = session_turns(db, session), {session}
    while turns and turns[0].previous:
        source = get_turn(db, turns[0].previous)
        if source is None or source.session in seen:
            break
        seen.add(source.session)
        turns[:0] = _turns(db, "session = ? AND position <= ?", [source.session, source.position])
    return turns


def sessions(db: sqlite3.Connection, project: str | None = None) -> list[Session]:
    """Newest first."""
    where, values = ("", []) if project is None else ("WHERE project = ?", [project])
    rows = db.execute(
        f"SELECT session, agent, project, folder, started, ended FROM sessions {where}"
        " ORDER BY ended DESC",
        values,
    )
    moment = datetime.fromisoformat
    return [
        Session(session, agent, key, folder, moment(started), moment(ended))
        for session, agent, key, folder, started, ended in rows
    ]


def first_prompt(db: sqlite3.Connection, session: str) -> str:
    query = "SELECT prompt FROM turns WHERE session = ? AND prompt != '' ORDER BY position"
    return str((db.execute(query, [session]).fetchone() or [""])[0])


def projects(db: sqlite3.Connection) -> list[str]:
    """Keys, the most recently used first."""
    rows = db.execute("SELECT project FROM sessions GROUP BY project ORDER BY max(ended) DESC")
    return [project for (project,) in rows]


def read_logs_afresh(db: sqlite3.Connection) -> None:
    """The next import reads every log from its start."""
    remember(db, "reading", "")


def project_keys(db: sqlite3.Connection, project: str) -> list[str]:
    """Its key, then those that its sessions had before, under which a decision may be stored."""
    rows = db.execute("SELECT former FROM regrouped WHERE project = ?", [project])
    return [project, *(former for (former,) in rows)]


def project_folders(db: sqlite3.Connection, project: str) -> list[str]:
    """Where its sessions started, the most recent first. A folder may no longer exist."""
    rows = db.execute(
        "SELECT folder FROM sessions WHERE project = ? AND folder != ''"
        " GROUP BY folder ORDER BY max(ended) DESC",
        [project],
    )
    return [folder for (folder,) in rows]


def revision(db: sqlite3.Connection) -> int:
    """Grows whenever a session changes, and never falls."""
    return int(recall(db, "revision") or 0)


def changed_sessions(db: sqlite3.Connection, since: int) -> list[str]:
    """Sessions changed after that revision, which includes getting a reply in a fork."""
    rows = db.execute("SELECT session FROM sessions WHERE revision > ? ORDER BY revision", [since])
    return [session for (session,) in rows]


def totals(db: sqlite3.Connection) -> Totals:
    row = db.execute(
        "SELECT (SELECT count(*) FROM sessions),"
        " (SELECT count(*) FROM turns WHERE origin != 'machine'), (SELECT count(*) FROM calls)"
    ).fetchone()
    return Totals(*row)


def recall(db: sqlite3.Connection, name: str) -> str | None:
    row = db.execute("SELECT value FROM history_state WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def remember(db: sqlite3.Connection, name: str, value: object) -> None:
    """Keep a small value, such as the revision that a consumer has reached. Never log text."""
    db.execute("INSERT OR REPLACE INTO history_state VALUES (?, ?)", [name, str(value)])


_CALL = (
    "id, tool, action, outcome, command, shell, paths, folder, exit_code, output, cut, subagent,"
    " at, remark, assertions, cosmetic"
)
_ACTIONS = {action.value: action for action in Action}
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


def _turns(db: sqlite3.Connection, where: str, values: Sequence[object]) -> list[Turn]:
    calls: dict[str, list[Call]] = {}
    made = f"SELECT {_CALL}, n, turn FROM calls WHERE turn IN (SELECT id FROM turns WHERE {where})"
    # SQLite would copy every output in order to sort.
    for row in sorted(db.execute(made, values), key=itemgetter("at", "n")):
        calls.setdefault(row[-1], []).append(_call(row))
    lossy = "(SELECT lossy FROM sessions s WHERE s.session = turns.session) AS lossy"
    rows = db.execute(f"SELECT *, {lossy} FROM turns WHERE {where} ORDER BY position", values)
    return [_turn(row, calls.get(row["id"], ())) for row in rows]


def _turn(row: sqlite3.Row, calls: Iterable[Call]) -> Turn:
    return Turn(
        id=row["id"],
        agent=row["agent"],
        session=row["session"],
        position=row["position"],
        origin=Origin(row["origin"]),
        prompt=row["prompt"],
        prose=row["prose"],
        at=datetime.fromisoformat(row["at"]),
        ended=datetime.fromisoformat(row["ended"]),
        previous=row["previous"],
        project=row["project"],
        folder=row["folder"],
        model=row["model"],
        calls=tuple(calls),
        lossy=bool(row["lossy"]),
    )


def _call(row: sqlite3.Row) -> Call:
    """By place: a session has thousands of calls, and a column's name is slow to look up."""
    id, tool, action, outcome, command, shell, paths, folder, exit_code, output = row[:10]
    cut, subagent, at, remark, assertions, cosmetic = row[10:16]
    return Call(
        *(id, tool, _ACTIONS[action], _OUTCOMES[outcome], command, shell),
        *(tuple(paths.split("\n")) if paths else (), folder, exit_code, output, bool(cut)),
        *(subagent, datetime.fromisoformat(at), remark),
        Assertions(*map(int, assertions.split()[:3])) if assertions else None,
        bool(cosmetic),
    )
