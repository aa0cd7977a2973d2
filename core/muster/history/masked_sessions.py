"""The sessions whose logs hold a secret that seems real, as it was written."""

import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class MaskedSession:
    session: str
    agent: str
    project: str
    day: str
    names: list[str]
    """The variables that were given a secret, where it had one."""


def masked_sessions(db: sqlite3.Connection) -> list[MaskedSession]:
    """The latest first."""
    names: dict[str, set[str]] = {}
    for session, variable in db.execute("SELECT session, variable FROM credentials"):
        names.setdefault(session, set()).update(filter(None, [variable]))
    rows = db.execute("SELECT session, agent, project, ended FROM sessions ORDER BY ended DESC")
    return [
        MaskedSession(session, agent, project, (ended or "")[:10], sorted(names[session]))
        for session, agent, project, ended in rows
        if session in names
    ]
