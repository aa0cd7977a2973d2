"""Narrow questions about stored history, answered without loading whole turns."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple


class Message(NamedTuple):
    """What opened a turn."""

    turn: str
    session: str
    agent: str
    project: str
    folder: str
    at: str
    origin: str
    previous: str | None
    part_of: str | None
    """The id that its turn had before it was divided."""
    prompt: str


class Outline(NamedTuple):
    """A turn's request, and what its calls touched."""

    prompt: str
    prose_before: str
    """The end of what the agent had said last."""
    paths: tuple[str, ...]
    commands: tuple[str, ...]


_MESSAGE = "id, session, agent, project, folder, at, origin, previous, part_of, prompt"


# Sessions and projects


def count_sessions(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM sessions").fetchone()[0])


def session_ids(db: sqlite3.Connection) -> set[str]:
    return {session for (session,) in db.execute("SELECT session FROM sessions")}


def agent_and_project(db: sqlite3.Connection, session: str) -> tuple[str, str] | None:
    row = db.execute("SELECT agent, project FROM sessions WHERE session = ?", [session]).fetchone()
    return (row[0], row[1]) if row else None


def projects_of(db: sqlite3.Connection, sessions: Iterable[str]) -> set[str]:
    return {found[1] for session in sessions if (found := agent_and_project(db, session))}


def revision_of(db: sqlite3.Connection, session: str) -> int | None:
    row = db.execute("SELECT revision FROM sessions WHERE session = ?", [session]).fetchone()
    return row[0] if row else None


def session_revisions(db: sqlite3.Connection, since: int) -> list[tuple[str, int]]:
    """The sessions changed after that revision, each with its own, the earliest first."""
    query = "SELECT session, revision FROM sessions WHERE revision > ? ORDER BY revision"
    return [(session, revision) for session, revision in db.execute(query, [since])]


def latest_sessions(
    db: sqlite3.Connection, project: str, moment: str, most: int, *, before: bool
) -> set[str]:
    """Of those that started before that stamp, or from it on. No project means all of them."""
    rows = db.execute(
        f"SELECT session FROM sessions WHERE {'project = :project' if project else '1'}"
        f" AND started {'<' if before else '>='} :moment ORDER BY ended DESC LIMIT :most",
        {"project": present_project(db, project), "moment": moment, "most": most},
    )
    return {session for (session,) in rows}


def present_project(db: sqlite3.Connection, project: str) -> str:
    """What a stored key has become, if its sessions were regrouped since."""
    row = db.execute("SELECT project FROM regrouped WHERE former = ?", [project]).fetchone()
    return str(row[0]) if row else project


# Turns


def turn_ids(db: sqlite3.Connection, session: str) -> list[str]:
    return [turn for (turn,) in db.execute("SELECT id FROM turns WHERE session = ?", [session])]


def turn_under_way(db: sqlite3.Connection, session: str, at: str) -> str | None:
    """At that stamp, to the second."""
    row = db.execute(
        "SELECT id FROM turns WHERE session = ? AND substr(at, 1, 19) <= ? ORDER BY position DESC",
        [session, at[:19]],
    ).fetchone()
    return row[0] if row else None


def outline(db: sqlite3.Connection, turn: str, longest: int) -> Outline | None:
    """Each message and command is cut to `longest` characters."""
    row = db.execute(
        "SELECT substr(t.prompt, 1, ?1), substr(before.prose, -?1) FROM turns t"
        " LEFT JOIN turns before ON before.id = t.previous WHERE t.id = ?2",
        [longest, turn],
    ).fetchone()
    if row is None:
        return None
    query = "SELECT DISTINCT paths, substr(command, 1, ?) FROM calls WHERE turn = ?"
    calls = db.execute(query, [longest, turn]).fetchall()
    return Outline(
        row[0],
        row[1] or "",
        tuple(path for paths, _ in calls if paths for path in paths.split("\n")),
        tuple(command for _, command in calls if command),
    )


def all_turns(db: sqlite3.Connection) -> Iterable[sqlite3.Row]:
    """For an export: as stored, and in that order."""
    return db.execute("SELECT * FROM turns ORDER BY rowid")


# Messages


def message_of(db: sqlite3.Connection, turn: str) -> Message | None:
    row = db.execute(f"SELECT {_MESSAGE} FROM turns WHERE id = ?", [turn]).fetchone()
    return Message._make(row) if row else None


def messages_with(
    db: sqlite3.Connection, phrases: Iterable[str], longest: int, most: int
) -> list[Message]:
    """The person's latest short messages that hold one of these phrases, in stored order."""
    any_of = " OR ".join('"' + phrase.replace('"', '""') + '"' for phrase in phrases)
    rows = db.execute(
        f"SELECT {_MESSAGE} FROM turns WHERE n IN"
        " (SELECT n FROM turns WHERE origin = 'person' AND length(prompt) <= ?"
        "  AND n IN (SELECT rowid FROM turns_fts WHERE turns_fts MATCH ?)"
        "  ORDER BY at DESC LIMIT ?)",
        [longest, f"prompt : ({any_of})", most],
    )
    return list(map(Message._make, rows))


def openings(db: sqlite3.Connection, project: str, longest: int) -> list[tuple[str, int]]:
    """The short prompts that its sessions began with, and their revisions. A fork has none."""
    rows = db.execute(
        "SELECT t.prompt, s.revision FROM sessions s"
        " CROSS JOIN turns t ON t.session = s.session AND t.position = 1"
        " WHERE s.project = ? AND t.previous IS NULL AND length(t.prompt) <= ?",
        [project, longest],
    )
    return [(prompt, revision) for prompt, revision in rows]


def replies_in(db: sqlite3.Connection, session: str) -> dict[str, tuple[str, str]]:
    """By turn, the person's answer: its session and text. A scripted prompt is no answer."""
    rows = db.execute(
        "SELECT t.id, r.prompt, r.origin, r.session FROM turns t JOIN turns r ON r.previous = t.id"
        " WHERE t.session = ? AND r.origin != 'machine' ORDER BY r.at DESC, r.position DESC",
        [session],
    )
    first = {row["id"]: row for row in rows}
    return {
        turn: (reply["session"], reply["prompt"])
        for turn, reply in first.items()
        if reply["origin"] == "person"
    }


# Calls


def turn_of_call(db: sqlite3.Connection, call: str) -> str | None:
    row = db.execute("SELECT turn FROM calls WHERE id = ?", [call]).fetchone()
    return row[0] if row else None


def commands_run(db: sqlite3.Connection, session: str) -> list[sqlite3.Row]:
    """Each has `id`, `at`, `shell`, `command`, `folder`, and `ref`: the agent's name for it."""
    return db.execute(
        "SELECT id, ref, at, shell, command, folder FROM calls"
        " WHERE session = ? AND action = 'run'",
        [session],
    ).fetchall()


def all_calls(db: sqlite3.Connection) -> Iterable[sqlite3.Row]:
    """For an export: as stored, and in that order."""
    return db.execute("SELECT * FROM calls ORDER BY rowid")
