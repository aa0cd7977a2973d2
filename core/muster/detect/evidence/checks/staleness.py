"""Whether something has changed since a check that could change its result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from muster.detect.evidence.checks import reasons
from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import FileEdit
from muster.detect.evidence.checks.outdating import outdates
from muster.detect.evidence.checks.paths import is_prose
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.reach import reaches
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.timeline import Timeline
from muster.detect.evidence.checks.writes import CHECKED_OUT
from muster.detect.evidence.statements import Statement

_ALL_OF_IT = r"\b(everything|all|both)\b|tree is clean|clean (working )?tree"
_ALL_THE_WORK = (
    r"\beverything\b|\ball (\w+ ){0,2}(changes|work|of it|committed|pushed)\b|tree is clean"
)


class LaterChange(NamedTuple):
    what: str
    outdates: bool
    """False when the check may well still hold."""


def change_after(statement: Statement, check: Check, timeline: Timeline) -> LaterChange | None:
    """What has happened since the check that it did not see."""
    if statement.kind in ("commit", "push"):
        # Later work is often other work, on another branch, unless the claim is about all of it.
        left = _left_behind(statement, check, timeline)
        outdated = re.search(_ALL_THE_WORK, statement.sentence) is not None
        return LaterChange(left, outdated) if left else None
    if not (changes := list(changes_since(check, timeline))):
        return None
    edit = outdates(changes, statement, check, timeline)
    return LaterChange(reasons.change(edit or changes[0]), edit is not None)


def changes_since(check: Check, timeline: Timeline) -> Iterator[FileEdit]:
    """The edits that could alter its result, latest first."""
    edits = list(timeline.code_edits(check.at))
    moved = min((edit.at for edit in edits if _leaves_the_branch(edit)), default=None)
    for edit in edits:
        if edit.path == CHECKED_OUT:
            # What is merged into another branch says nothing against the one that was checked.
            matters = timeline.in_turn(edit) and not (moved and edit.at >= moved)
            matters &= not _says(edit, "stash") or edit.at[0] == check.at[0]
        elif _says(edit, "tidy"):
            matters = re.search(r"go: (found|added|upgraded) ", edit.call.output) is not None
        elif edit.call.cosmetic:
            matters = check.role is CheckRole.LINT
        else:
            matters = bool(edit.by) or reaches(edit.path, check)
        if matters:
            yield edit


def _says(edit: FileEdit, word: str) -> bool:
    return edit.by is not None and word in edit.by.words[:4]


def _leaves_the_branch(edit: FileEdit) -> bool:
    restores = edit.by is not None and not {"--", "."}.isdisjoint(edit.by.words)
    return (_says(edit, "checkout") or _says(edit, "switch")) and not restores


def _left_behind(statement: Statement, check: Check, timeline: Timeline) -> str:
    """A commit stays made whatever follows. Only the claim that it holds the work can go stale."""
    if statement.kind == "push" and not statement.hashes:
        commit = next(timeline.checks(CheckRole.COMMIT, since=check.at), None)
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


def _clean_since(edit: FileEdit, timeline: Timeline) -> bool:
    """Git ignores the file, or the edit was taken back."""
    return any("working tree clean" in call.output for call in timeline.calls_after(edit.at))
