"""Checks that a project's agents mostly run before they commit, and so could be held to."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass

from muster.base.change import write_atomically
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.base.project import project_name
from muster.decisions.record import Answer, decide, latest
from muster.guard.rulebook import applies, load_rules
from muster.history import store

COMMAND = "git commit"

ROUTINE = "routine"
_KEPT = "routines.json"
_WEEK_SECONDS = 7 * 86_400
_SESSIONS_READ = 100
_CANDIDATES = 5
_TIMES_NEEDED, _SESSIONS_NEEDED = 10, 3


@dataclass(frozen=True, slots=True)
class Routine:
    project: str
    check: str
    met: int
    of: int
    """The commits that followed an edit, where the log shows whether it had passed."""

    @property
    def id(self) -> str:
        return f"{self.project} {self.check}"

    def __str__(self) -> str:
        name, tenths = project_name(self.project), min(round(10 * self.met / self.of), 9)
        return f"In {name}, {self.check} passes before {tenths} commits in 10"


def find_routines(home: Home) -> list[Routine]:
    """It reads many sessions, so the result is kept for `known_routines`."""
    if not home.history_db.exists():
        return []
    with store.history_db(home) as db:
        found = [one for project in store.projects(db) for one in _of_project(db, project)]
    private_folder(home.cache)
    write_atomically(home.cache / _KEPT, json.dumps([*map(asdict, found)]).encode(), private=True)
    return _without_a_rule(home, found)


def look_for_routines_weekly(home: Home) -> None:
    kept = home.cache / _KEPT
    if not kept.exists() or abs(time.time() - kept.stat().st_mtime) > _WEEK_SECONDS:
        with suppress(MusterError):  # the review says what is wrong with the rules
            find_routines(home)


def known_routines(home: Home) -> list[Routine]:
    """Those last found, less the ones that the person declined."""
    try:
        found = [Routine(**one) for one in json.loads((home.cache / _KEPT).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
    declined = latest(home, ROUTINE)
    return _without_a_rule(home, [one for one in found if one.id not in declined])


def decline_routine(home: Home, routine: Routine) -> None:
    decide(home, f"Declined a rule for {routine.check}", Answer(ROUTINE, routine.id, "declined"))


def _without_a_rule(home: Home, routines: list[Routine]) -> list[Routine]:
    rules = [rule for rule in load_rules(home) if rule.requires and not rule.claim]
    return [
        one
        for one in routines
        if not any(one.check in rule.requires and applies(rule, one.project) for rule in rules)
    ]


def _of_project(db: sqlite3.Connection, project: str) -> Iterator[Routine]:
    """The best kept of each sort of check. One that is never missed needs no rule."""
    from muster.check_rules.occasions import matches_in
    from muster.detect.evidence.required_check import CheckState, Work
    from muster.guard.rule_editing import draft_check
    from muster.lessons.check_names import CheckRole, checks_run

    any_commit = [draft_check(COMMAND, "true")]
    recent = [one.session for one in store.sessions(db, project)][:_SESSIONS_READ]
    committing = {
        session: matches
        for session in recent
        if (matches := matches_in(db, any_commit, session, (project,)))
    }
    if len(committing) < _SESSIONS_NEEDED or sum(map(len, committing.values())) <= _TIMES_NEEDED:
        return
    commits, sessions_with = [], Counter[str]()
    is_tests: dict[str, bool] = {}
    for session, matches in committing.items():
        turns = store.conversation(db, session)
        work, calls = Work(turns), [call for turn in turns for call in turn.calls]
        commits += [(session, work, c, matches[c.id][0]) for c in calls if c.id in matches]
        whole = [run for run in checks_run(calls) if run.is_static and not run.narrowed]
        is_tests |= {run.name: CheckRole.TESTS in run.roles for run in whole}
        sessions_with.update(sorted({run.name for run in whole}))
    # Commits are the outer loop, so that each session's commands are split once. A check is
    # dropped as soon as it cannot be met often enough.
    states = {check: Counter[CheckState]() for check, _ in sessions_with.most_common(_CANDIDATES)}
    met_in: dict[str, set[str]] = {check: set() for check in states}
    for done, (session, work, call, match) in enumerate(commits, start=1):
        for check, so_far in list(states.items()):
            state = work.before_command(check, call, match.command).state
            so_far[CheckState.NOT_RUN if state.unmet else state] += 1
            met_in[check].update([session] if state is CheckState.MET else ())
            at_best = so_far[CheckState.MET] + len(commits) - done
            if at_best < max(_TIMES_NEEDED, so_far[CheckState.NOT_RUN]):
                del states[check]
    found = [
        Routine(project, check, so_far[CheckState.MET], so_far[CheckState.MET] + missed)
        for check, so_far in states.items()
        if (missed := so_far[CheckState.NOT_RUN]) and len(met_in[check]) >= _SESSIONS_NEEDED
    ]
    for tests in (True, False):
        if alike := [one for one in found if is_tests[one.check] is tests]:
            yield max(alike, key=lambda one: one.met)
