"""Whether a change after a check surely leaves the claim without support."""

import re
from collections.abc import Sequence

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import FileEdit, steps_in
from muster.detect.evidence.checks.paths import is_test_file
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.reach import is_source
from muster.detect.evidence.checks.timeline import Timeline
from muster.detect.evidence.checks.writes import CHECKED_OUT, UNNAMED, brings_code_in
from muster.detect.evidence.statements import Statement

# What else exercises the code that each sort of check does.
_STAND_INS = {
    CheckRole.TESTS: (CheckRole.TESTS,),
    CheckRole.BUILD: (CheckRole.BUILD, CheckRole.TYPES, CheckRole.TESTS, CheckRole.RUN),
    CheckRole.TYPES: (CheckRole.TYPES, CheckRole.BUILD),
    CheckRole.LINT: (CheckRole.LINT,),
}
_ANY_CHECK = (CheckRole.TESTS, CheckRole.BUILD, CheckRole.TYPES, CheckRole.RUN, CheckRole.REQUEST)
_TAKEN_BACK = r"(?i)\b(revert(ed|ing)|restor(ed|ing)|undid|undone|rolled back|put back)\b"
_COMMENTS = r"(?i)\b(nolint|noqa|eslint-disable|docstrings?|(?<!review )comments?)\b"


def outdates(
    changes: Sequence[FileEdit], statement: Statement, check: Check, timeline: Timeline
) -> FileEdit | None:
    """The latest real change of source, if nothing that could stand in for the check followed."""
    real = (one for one in changes if _changes_source(one, check))
    edit = next((one for one in real if not _said_to_be_comments(one, timeline)), None)
    if not edit or not timeline.is_recent(check) or _may_be_undone(edit, timeline):
        return None
    if statement.kind == "done" and not _was_its_proof(statement, check, changes, timeline):
        return None
    roles = _STAND_INS.get(check.role, ())
    if statement.kind == "done":
        roles = _ANY_CHECK
    elif not timeline.in_turn(check):  # the claim may well mean whatever was run last
        roles = (*_ANY_CHECK, CheckRole.LINT)
    if check.inner:
        roles = (*roles, *check.step.purpose.roles)
    later = timeline.checks(*roles, since=edit.at) if roles else ()
    return None if any(run.ran and run.at > edit.at for run in later) else edit


def _changes_source(edit: FileEdit, check: Check) -> bool:
    if edit.by and edit.path == CHECKED_OUT:
        return brings_code_in(edit.by)
    steps = steps_in(edit.call)
    if steps and steps[edit.at[1]].command.program.lower() in ("rm", "remove-item"):
        return False  # the log does not tell source from a scratch file or a build's output
    if is_test_file(edit.path) and check.role is not CheckRole.TESTS:
        return False
    return (
        edit.path in UNNAMED
        or check.role in (CheckRole.DEPLOY, CheckRole.PROBE)
        or is_source(edit.path)
    )


def _said_to_be_comments(edit: FileEdit, timeline: Timeline) -> bool:
    """A comment at the end of a line, or a docstring, looks like code in the log."""
    if edit.call not in timeline.turn_calls:
        return False
    before = timeline.turn_calls[: timeline.turn_calls.index(edit.call)]
    return bool(before) and re.search(_COMMENTS, before[-1].remark) is not None


def _may_be_undone(edit: FileEdit, timeline: Timeline) -> bool:
    """The log keeps no file's content, so the agent's word is all there is."""
    said = edit.call.remark or (timeline.prose if timeline.in_turn(edit) else "")
    return re.search(_TAKEN_BACK, said) is not None


def _was_its_proof(
    statement: Statement, check: Check, changes: Sequence[FileEdit], timeline: Timeline
) -> bool:
    """ "It works" names no check, so only this turn's tests or a run of the changed file count."""
    if statement.modest or not timeline.in_turn(check):
        return False
    names = {word.rpartition("/")[2] for word in check.step.command.words}
    return check.role is CheckRole.TESTS or any(
        one.path.rpartition("/")[2] in names for one in changes
    )
