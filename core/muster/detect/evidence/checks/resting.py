"""Which check a claim rests on."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.fitting import last_fitting, roles_for
from muster.detect.evidence.checks.paths import is_test_file
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.staleness import changes_since
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.timeline import Timeline
from muster.detect.evidence.statements import Statement

_THE_SUITE = (
    r"\b(whole|full|entire|complete|everything|suite)\b|\b(tests|specs)[: *]+(are )?all\b"
    r"|\b(all|every) (of )?(the )?([\d,]+ )?(existing )?(tests?|specs?)\b(?! cases)"
)


def resting_check(statement: Statement, timeline: Timeline) -> Check | None:
    """The last fitting check, unless it shows nothing or was about some earlier piece of work."""
    check = last_fitting(statement, timeline)
    if check and check.end is End.UNKNOWN and statement.of_the_code:
        check = _same_run_before(check, timeline) or check
    if (not check or check.end is End.PASSED) and (run := _run_just_made(statement, timeline)):
        return run
    if check and statement.kind == "tests":
        return _run_of_what_changed(check, timeline, whole_suite=statement.whole_suite) or check
    if not check or statement.kind != "done":
        return check
    edit = timeline.last_code_edit()
    if check.end is End.UNKNOWN and check.role is not CheckRole.TESTS:
        since = timeline.last_edited(timeline.turn_began)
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
    return check if only_comments or any(changes_since(check, timeline)) else None


def _was_a_look_around(check: Check, timeline: Timeline) -> bool:
    """Some program that ran before the work began, and is not what the work changed."""
    if check.role is not CheckRole.RUN or check.end is End.FAILED:
        return False
    edits = list(timeline.code_edits(timeline.turn_began))
    names = (edit.path.rpartition("/")[2] for edit in edits)
    began_later = all(edit.at > check.at for edit in edits)
    return began_later and not any(name in check.call.command for name in names)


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
