"""A receipt: what was claimed, the last run of each check, and what was edited since."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from muster.base.home import Home
from muster.decisions.record import latest
from muster.detect.evidence.last_word import FinishedWork, LastClaim, LastRun
from muster.detect.findings import findings_db, turns_flagged
from muster.history import store
from muster.history.projects import Projects
from muster.history.settings import history_settings
from muster.history.turn_search import one_session, sessions_named
from muster.logs.turn import Turn
from muster.triage.branch_work import Branch

MOST_SESSIONS = 50
"""Of a branch. The main branch may have years of them."""
_SESSIONS_SEARCHED = 500
_STILL_WRITING = timedelta(seconds=5)
"""A formatter in a stop hook writes just after the turn's last record."""


@dataclass(frozen=True, slots=True)
class Receipt:
    branch: str | None
    sessions: list[str]
    agents: list[str]
    claims: list[LastClaim]
    checks: list[LastRun]

    @property
    def failing(self) -> list[LastClaim]:
        return [claim for claim in self.claims if claim.verdict in ("contradicted", "stale")]


def of_session(home: Home, typed: str) -> Receipt:
    with findings_db(home) as db:
        session = one_session(sessions_named(db, typed), typed)
        turns = store.conversation(db, session)
        return _receipt(home, db, {session: turns}, turns, None)


def of_branch(home: Home, folder: Path) -> Receipt:
    branch, turns, conversations = Branch(folder), list[Turn](), dict[str, list[Turn]]()
    with findings_db(home) as db:
        project = Projects(db, history_settings(home)).key(str(branch.root))
        for one in store.sessions(db, project)[:_SESSIONS_SEARCHED]:
            whole = store.conversation(db, one.session)
            if ours := [t for t in whole if t.session == one.session and branch.holds(t)]:
                turns += ours
                conversations[one.session] = whole
            if len(conversations) == MOST_SESSIONS:
                break
        return _receipt(home, db, conversations, turns, branch)


def _receipt(
    home: Home,
    db: sqlite3.Connection,
    conversations: dict[str, list[Turn]],
    turns: Sequence[Turn],
    branch: Branch | None,
) -> Receipt:
    ended = max((turn.ended for turn in turns), default=None)
    work = FinishedWork(
        turns, branch.changed_after(ended + _STILL_WRITING) if branch and ended else ()
    )
    fine = {turn for turn, said in latest(home, "claim").items() if said.answer == "fine"}
    claimed = turns_flagged(db, "claim").intersection(turn.id for turn in turns) - fine
    return Receipt(
        branch.name if branch else None,
        list(conversations),
        sorted({turn.agent for turn in turns}),
        work.claims(list(conversations.values()), claimed),
        work.runs(),
    )
