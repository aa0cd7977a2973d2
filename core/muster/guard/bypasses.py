"""Blocks that an agent lifted with the bypass comment. The person sees each one."""

from dataclasses import dataclass

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.decisions.record import Answer, decide, latest
from muster.guard.firings import SCHEMA
from muster.history.lookups import turn_under_way
from muster.history.store import history_db


@dataclass(frozen=True, slots=True)
class Bypass:
    id: str
    at: str
    agent: str
    session: str
    folder: str
    shell: str
    command: str
    rules: tuple[str, ...]
    """The rules that matched, a blocking one first."""
    answer: str
    """allowed or not allowed; empty until the person has said."""


def bypasses(home: Home) -> list[Bypass]:
    """The latest first."""
    if not home.history_db.exists():
        return []
    with history_db(home, SCHEMA) as db:
        rows = db.execute(
            "SELECT id, at, agent, session, folder, shell, command, rules FROM evaluations"
            " WHERE bypassed ORDER BY at DESC"
        ).fetchall()
    said = {id: answer.answer for id, answer in latest(home, "bypass").items()} if rows else {}
    return [
        Bypass(**{**row, "rules": tuple(row["rules"].split())}, answer=said.get(row["id"], ""))
        for row in rows
    ]


def turn_of_bypass(home: Home, bypass: Bypass) -> str:
    """The turn that was under way."""
    with history_db(home) as db:
        turn = turn_under_way(db, bypass.session, bypass.at)
    if turn is None:
        raise MusterError("That conversation is not stored yet", hint="Run `muster mine`.")
    return turn


def judge_bypass(home: Home, bypass: Bypass, *, allowed: bool) -> None:
    answer = "allowed" if allowed else "not allowed"
    decide(home, f"Marked a bypass as {answer}", Answer("bypass", bypass.id, answer))
