"""The sessions in which something was redacted. Their logs still hold it as it was written."""

import re
import sqlite3
from dataclasses import dataclass

from muster.base.redact import REDACTED

_NAME = re.compile(rf"\b([A-Z]+(?:_[A-Z]+)+)\W{{1,4}}{re.escape(REDACTED)}")
_MASKED = """
    SELECT session, prompt || ' ' || prose FROM turns WHERE instr(prompt, ?1) OR instr(prose, ?1)
    UNION ALL SELECT session, command || ' ' || output || ' ' || remark FROM calls
    WHERE instr(command, ?1) OR instr(output, ?1) OR instr(remark, ?1)
"""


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
    for session, text in db.execute(_MASKED, [REDACTED]):
        names.setdefault(session, set()).update(_NAME.findall(text or ""))
    rows = db.execute("SELECT session, agent, project, ended FROM sessions ORDER BY ended DESC")
    return [
        MaskedSession(session, agent, project, (ended or "")[:10], sorted(names[session]))
        for session, agent, project, ended in rows
        if session in names
    ]
