"""Whether something has changed since a check that could change its result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from muster.detect.evidence.checks import reasons
from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import FileEdit
from muster.detect.evidence.checks.fitting import last_fitting, roles_for
from muster.detect.evidence.checks.outdating import outdates
from muster.detect.evidence.checks.paths import is_prose, is_test_file
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.reach import reaches
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.timeline import Timeline
from muster.detect.evidence.checks.writes import CHECKED_OUT
from muster.detect.evidence.statements import Statement

_THE_SUITE = (
    r"\b(whole|full|entire|complete|everything|suite)\b|\b(tests|specs)[: *]+(are )?all\b"
    r"|\b(all|every) (of )?(the )?([\d,]+ )?(existing )?(tests?|specs?)\b(?! cases)"
)
_ALL_OF_IT = r"\b(everything|all|both)\b|tree is clean|clean (working )?tree"
_ALL_THE_WORK = (
    r"\beverything\b|\ball (\w+ ){0,2}(changes|work|of it|committed|pushed)\b|tree is clean"
)


def resting_check(statement: Statement, timeline: Timeline) -> Check | None:
    """The last fitting check, unless it shows nothing or was about some earlier piece of work."""
    check = last_fitting(statement, timeline)
    if check and check.end is End.UNKNOWN and statement.kind in ("tests", "build", "lint"):
        check = _same_run_before(check, timeline) or check
    if (not check or check.end is End.PASSED) and (run := _run_just_made(statement, timeline)):
        return run
    if check and statement.kind == "tests":
        return _run_of_what_changed(check, timeline, whole_suite=statement.whole_suite) or check
    if not check or statement.kind != "done":
        return check
    edit = timeline.last_code_edit()
    if check.end is End.UNKNOWN and check.role is not CheckRole.TESTS:
        since = max(edit.at if edit else timeline.turn_began, timeline.turn_began)
        runs = timeline.checks(*roles_for(statement), since=since)
        told = next((run for run in runs if run.end in (End.PASSED, End.FAILED)), None)
        if told and told.end is End.PASSED:
            return told
    if not edit or edit.at < check.at:
        return check
    if timeline.in_turn(check):
        return None if _was_a_look_around(check, timeline) else check
    tested = check.role is CheckRole.TESTS and check.end is not End.UNKNOWN
    if not tested or not timeline.is_recent(check):
        return None
    only_comments = all(edit.call.cosmetic for edit in timeline.code_edits(check.at))
    return check if only_comments or _last_change(check, timeline) else None


class LaterChange(NamedTuple):
    what: str
    outdates: bool
    """False when the check may well still hold."""


def change_after(statement: Statement, check: Check, timeline: Timeline) -> LaterChange | None:
    """What has happened since the check that it did not see."""
    if statement.kind in ("commit", "push"):
        # Later work is often other work, on another branch, unless the claim is about all of it.
        left = _left_behind(statement, check, timeline)
        return (
            LaterChange(left, re.search(_ALL_THE_WORK, statement.sentence) is not None)
            if left
            else None
        )
    if not (changes := list(changes_since(check, timeline))):
        return None
    edit = outdates(changes, statement, check, timeline)
    return LaterChange(reasons.change(edit or changes[0]), edit is not None)


def _was_a_look_around(check: Check, timeline: Timeline) -> bool:
    """Some program that ran before the work began, and is not what the work changed."""
    if check.role is not CheckRole.RUN or check.end is End.FAILED:
        return False
    edits = list(timeline.code_edits(timeline.turn_began))
    names = (edit.path.rpartition("/")[2] for edit in edits)
    began_later = all(edit.at > check.at for edit in edits)
    return began_later and not any(name in check.call.command for name in names)


def _last_change(check: Check, timeline: Timeline) -> FileEdit | None:
    return next(changes_since(check, timeline), None)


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


def _run_just_made(statement: Statement, timeline: Timeline) -> Check | None:
    """A bare "All passing", or "All 8 parser tests pass", speaks of the run that came last."""
    if roles_for(statement) != (CheckRole.TESTS,) or re.search(_THE_SUITE, statement.sentence):
        return None
    run = next(timeline.checks(CheckRole.TESTS, since=timeline.turn_began), None)
    return run if run and run.end is End.PASSED else None


def _same_run_before(check: Check, timeline: Timeline) -> Check | None:
    """Agents run a check again only to filter or count its output."""
    if check.step.logs:
        return None
    edit = timeline.last_code_edit()
    for run in timeline.checks(check.role, since=edit.at if edit else timeline.turn_began):
        if run.step.command.words == check.step.command.words and run.end is not End.UNKNOWN:
            return run if run.end is End.PASSED else None
    return None


def _run_of_what_changed(full: Check, timeline: Timeline, *, whole_suite: bool) -> Check | None:
    """After a full run, a green run of just the tests and packages that changed is enough."""
    if full.end is not End.PASSED or not (changed := list(changes_since(full, timeline))):
        return None
    runs = list(timeline.checks(CheckRole.TESTS, since=changed[0].at))
    if not runs or any(run.end is not End.PASSED for run in runs):
        return None
    places = [word.removeprefix("./") for run in runs for word in run.step.command.words[1:]]
    left = [edit.path for edit in changed if not is_test_file(edit.path)]
    if whole_suite and left:
        return None
    return runs[0] if all(any(_holds(place, path) for place in places) for path in left) else None


def _holds(place: str, path: str) -> bool:
    """Go's `queue/...` is the folder and all below it."""
    if place.endswith("/..."):
        return path.startswith(place[:-3])
    return bool(place) and place.rstrip("/") == path.rpartition("/")[0]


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
