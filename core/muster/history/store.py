"""history.db: its tables, and reading turns back out of them."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from muster.base.database import Schema, opened
from muster.base.home import Home
from muster.base.words import FTS_TOKENIZER
from muster.history.turn import Action, Call, Origin, Outcome, Turn

if TYPE_CHECKING:
    from sqlite_utils import Database

SCHEMA = Schema("history")


@SCHEMA.step
def m001_history(db: "Database") -> None:
    def text(names: str) -> dict[str, type]:
        return dict.fromkeys(names.split(), str)

    sessions = text("session agent project folder started ended") | {"lossy": int, "revision": int}
    db.table("sessions").create(sessions, pk="session")
    turns = text("id agent session origin at ended previous project folder model prompt prose")
    db.table("turns").create({"n": int, "position": int, "ordinal": int} | turns, pk="n")
    calls = text("id ref turn session subagent at tool action outcome shell folder paths command")
    numbers = {"n": int, "exit_code": int, "cut": int}
    db.table("calls").create(numbers | calls | text("output"), pk="n")
    logs = text("path_digest stamp bookmark bytes_digest") | {"size": int}
    db.table("logs").create(logs, pk="path_digest")
    db.table("folders").create(text("folder project"), pk="folder")
    db.table("history_state").create(text("name value"), pk="name")
    for table in ("turns", "calls"):
        db.table(table).create_index(["id"], unique=True)
    for table, columns in (
        ("sessions", "revision"),
        ("sessions", "project ended"),
        ("turns", "session position"),
        ("turns", "previous"),
        ("turns", "at origin"),
        ("turns", "project at"),
        ("calls", "turn"),
        ("calls", "session ref"),
    ):
        db.table(table).create_index(columns.split())
    db.execute(
        "CREATE VIRTUAL TABLE turns_fts USING fts5"
        f"(prompt, prose, calls, tokenize='{FTS_TOKENIZER}')"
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
    return next(iter(_turns(db, "id = ?", [turn_id])), None)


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
    "id, tool, action, outcome, command, shell, paths, folder, exit_code, output, cut, subagent, at"
)
_ACTIONS = {action.value: action for action in Action}
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


def _turns(db: sqlite3.Connection, where: str, values: Sequence[object]) -> list[Turn]:
    calls: dict[str, list[Call]] = {}
    for row in db.execute(
        f"SELECT {_CALL}, turn FROM calls WHERE turn IN (SELECT id FROM turns WHERE {where})"
        " ORDER BY at, n",
        values,
    ):
        calls.setdefault(row["turn"], []).append(_call(row))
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
    id, tool, action, outcome, command, shell, paths, folder, code, output, cut, by, at = row[:13]
    return Call(
        id,
        tool,
        _ACTIONS[action],
        _OUTCOMES[outcome],
        command,
        shell,
        tuple(paths.split("\n")) if paths else (),
        folder,
        code,
        output,
        bool(cut),
        by,
        datetime.fromisoformat(at),
    )
