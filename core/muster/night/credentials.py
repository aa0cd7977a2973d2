"""For the doctor: which sessions' logs hold credentials. It is advice, and never a failure."""

import sqlite3

from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.history.masked_sessions import MaskedSession, masked_sessions
from muster.history.roll import opened_as_it_is
from muster.setup.health import Liveness, Mechanism

_NAME = "secrets"
_ROTATE = "Rotate any that is real"


def credentials(home: Home) -> list[Mechanism]:
    if not (found := _sessions(home)):
        return []
    latest = found[0]
    evidence = (
        f"some that seem real are in the agents' own logs of {count(len(found), 'session')};"
        f" last in {latest.session[:8]}, {latest.day}"
    )
    return [Mechanism(_NAME, Liveness.ALIVE, evidence, f"{_ROTATE}: muster doctor --secrets")]


def credentials_by_session(home: Home) -> list[Mechanism]:
    advice = f"{_ROTATE}. To see where: muster history show ID --output"
    rows = [Mechanism(_NAME, Liveness.ALIVE, _line(one), advice) for one in _sessions(home)]
    return rows or [Mechanism(_NAME, Liveness.ALIVE, "no import has found one that seems real")]


def _line(one: MaskedSession) -> str:
    where = f"{one.session[:8]}  {one.day}  {one.agent} in {project_name(one.project)}"
    return f"{where}: {one_line(', '.join(one.names), 80)}" if one.names else where


def _sessions(home: Home) -> list[MaskedSession]:
    try:
        with opened_as_it_is(home.history_db) as db:
            return masked_sessions(db)
    except sqlite3.DatabaseError:  # a missing or damaged history has its own line
        return []
