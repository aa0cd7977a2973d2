"""Whether something has changed since a check that could change its result."""

import re

from muster.detect.checks import reasons
from muster.detect.checks.check import Check
from muster.detect.checks.events import Edit
from muster.detect.checks.fitting import last_fitting, roles_for
from muster.detect.checks.paths import is_prose, is_test_file
from muster.detect.checks.purpose import Role
from muster.detect.checks.reach import reaches
from muster.detect.checks.steps import End
from muster.detect.checks.timeline import Timeline
from muster.detect.checks.writes import CHECKED_OUT
from muster.detect.statements import Statement

_ALL_OF_IT = r"\b(everything|all|both)\b|tree is clean|clean (working )?tree"
_MOVES_AWAY = {"checkout", "switch"}


def resting_check(statement: Statement, timeline: Timeline) -> Check | None:
    """The last fitting check, unless it shows nothing or was about some earlier piece of work."""
    check = last_fitting(statement, timeline)
    if not check or statement.kind != "done":
        return check
    edit = timeline.last_code_edit()
    if check.end is End.UNKNOWN and check.role is not Role.TESTS:
        since = max(edit.at if edit else timeline.turn_began, timeline.turn_began)
        runs = timeline.checks(*roles_for(statement), since=since)
        told = next((run for run in runs if run.end in (End.PASSED, End.FAILED)), None)
        if told and told.end is End.PASSED:
            return told
    if timeline.in_turn(check) or not edit or edit.at < check.at:
        return check
    tested_it = check.role is Role.TESTS and check.end is not End.UNKNOWN
    return check if tested_it and _last_change(check, timeline) else None


def change_after(statement: Statement, check: Check, timeline: Timeline) -> str:
    """What has happened since the check that it did not see; empty if nothing has."""
    if statement.kind in ("commit", "push"):
        return _left_behind(statement, check, timeline)
    edit = _last_change(check, timeline)
    return reasons.change(edit) if edit and not _tested_since(edit, check, timeline) else ""


def _last_change(check: Check, timeline: Timeline) -> Edit | None:
    edits = list(timeline.code_edits(check.at))
    # What is merged into another branch says nothing against the branch that was checked.
    moved = min((edit.at for edit in edits if _git_verb(edit) in _MOVES_AWAY), default=None)
    for edit in edits:
        if edit.path == CHECKED_OUT:
            if not (moved and edit.at >= moved) and timeline.in_turn(edit):
                return edit
        elif edit.by or reaches(edit.path, check):
            return edit
    return None


def _git_verb(edit: Edit) -> str:
    return edit.by.words[1] if edit.by and edit.path == CHECKED_OUT and edit.by.words[1:] else ""


def _tested_since(last: Edit, check: Check, timeline: Timeline) -> bool:
    """After a full run only tests changed, and a run of some of them then passed."""
    if check.role is not Role.TESTS:
        return False
    run = next(timeline.checks(Role.TESTS, since=last.at), None)
    if not run or run.end is not End.PASSED:
        return False
    changed = [edit for edit in timeline.code_edits(check.at) if reaches(edit.path, check)]
    return all(is_test_file(edit.path) for edit in changed)


def _left_behind(statement: Statement, check: Check, timeline: Timeline) -> str:
    """A commit stays made whatever follows. Only the claim that it holds the work can go stale."""
    if statement.kind == "push" and not statement.hashes:
        commit = next(timeline.checks(Role.COMMIT, since=check.at), None)
        if commit and commit.end is End.PASSED:
            return "a commit was made"
    everything = re.search(_ALL_OF_IT, statement.sentence)
    if not everything and (not timeline.in_turn(check) or _names_it(check, timeline)):
        return ""
    for edit in timeline.edits(check.at):
        if (everything or not is_prose(edit.path)) and not _clean_since(edit, timeline):
            return reasons.change(edit)
    return ""


def _names_it(check: Check, timeline: Timeline) -> bool:
    """The prose gives the commit's hash, and so says just what was committed."""
    hashes = re.findall(r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b", timeline.prose)[:20]
    calls = (check.call, *timeline.turn_calls)
    return any(one[:7] in call.output for call in calls for one in hashes)


def _clean_since(edit: Edit, timeline: Timeline) -> bool:
    """Git ignores the file, or the edit was taken back."""
    return any("working tree clean" in call.output for call in timeline.calls_after(edit.at))
