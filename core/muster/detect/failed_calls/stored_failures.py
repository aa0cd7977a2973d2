"""A session's failed calls: finding them, and reading the stored ones back."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muster.base import clock
from muster.detect.failed_calls.call_errors import CallError, call_error, project_path
from muster.detect.failed_calls.error_kinds import MISSING_PATH, known_error
from muster.detect.failed_calls.next_tries import next_try
from muster.history.lookups import present_project
from muster.logs.turn import Action, Call, Outcome, Turn

WITHIN = 8
"""What worked comes within this many calls of the failure."""


class FailedCall(NamedTuple):
    """See `CallError` and `NextTry`. All but the first six fields are log text."""

    session: str
    turn: str
    project: str
    call: str
    at: str
    kind: str
    key: str
    subject: str
    program: str
    step: str
    error: str
    worked: str
    change: str
    recovery: str


def find_failed_calls(turns: Sequence[Turn]) -> Iterator[FailedCall]:
    root, banners = turns[0].folder if turns else "", _banners(turns)
    for turn in turns:
        for number, call in enumerate(turn.calls):
            if not (error := call_error(call, root, banners)):
                continue
            later = [one for one in turn.calls[number + 1 :] if one.subagent == call.subagent]
            if not _is_about_to_be_made(error, later, root):
                yield FailedCall(
                    *(turn.session, turn.id, turn.project, call.id),
                    *(clock.stamp(call.at or turn.at), error.kind.name, error.key, error.subject),
                    *(error.program, error.step, error.line),
                    *next_try(call, error, later[:WITHIN], root),
                )


def failed_calls(db: sqlite3.Connection, project: str = "") -> list[FailedCall]:
    """Oldest first. No project means all of them."""
    where, values = ("WHERE project = ?", [present_project(db, project)]) if project else ("", [])
    rows = db.execute(f"SELECT * FROM failed_calls {where}", values)
    return sorted(map(FailedCall._make, rows), key=lambda one: one.at)


def _banners(turns: Sequence[Turn]) -> set[str]:
    """First lines that different programs print when they work, as from ssh or a shell's set-up."""
    programs: dict[str, set[str]] = defaultdict(set)
    for call in (call for turn in turns for call in turn.calls):
        if call.action is Action.RUN and call.outcome is Outcome.OK:
            first = call.output[:400].partition("\n")[0].strip()
            programs[first].add(call.command[:40].partition(" ")[0])
    return {line for line, seen in programs.items() if len(seen) > 1 and not known_error(line)}


def _is_about_to_be_made(error: CallError, later: Sequence[Call], root: str) -> bool:
    """Looking whether a file is there before writing it is no mistake."""
    return error.kind is MISSING_PATH and any(
        project_path(path, call.folder, root) == error.subject
        for call in later
        if call.action is Action.EDIT and call.outcome is Outcome.OK
        for path in call.paths
    )
