"""A check whose output went to a file gets it back when a later call shows that file."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import steps_in
from muster.detect.evidence.checks.silence import is_a_job, is_shown
from muster.logs.turn import Call, Outcome

_SAVED_TO = r"(?:written|saved) to: \S*[/\\]([\w-]+)\.\w+"
"""How Claude Code names the file for a background job, or for an output that is too long."""
_ANY_JOB = r"[/\\]tasks[/\\]\w+\.output"


def with_its_log(check: Check, later: list[Call]) -> Check:
    # A job may send its output to a log of its own, and print only its status.
    showing = _showing_its_log(check, later)[-1:] if check.step.logs else []
    if not is_shown(check.call):
        showing += [call for call in _showing_its_job(check, later)[-1:] if call not in showing]
    if not showing:
        return check
    waited = check.call.outcome is Outcome.BACKGROUND
    outcome = Outcome.NO_RESULT if waited else check.call.outcome
    seen = check.call._replace(output="\n".join(call.output for call in showing), outcome=outcome)
    return Check(check.at, check.role, seen, check.steps)


def _showing_its_log(check: Check, later: list[Call]) -> list[Call]:
    log, showing = check.step.logs[-1], []
    for call in later:
        if log not in call.command:
            continue
        if any(step.logs == check.step.logs for step in steps_in(call) or ()):
            break  # another run has taken the file over
        if _shows(call, re.escape(log)):
            showing.append(call)
    return showing


def _showing_its_job(check: Check, later: list[Call]) -> list[Call]:
    if named := re.search(_SAVED_TO, check.call.output[:600]):
        job = f"<task_id>{named[1]}</task_id>"
        return [call for call in later if _shows(call, named[1]) or job in call.output[:200]]
    # Without the file's name, look no further than the next job.
    showing = []
    for call in later:
        if is_a_job(call):
            break
        if _shows(call, _ANY_JOB):
            showing.append(call)
    return showing


def _shows(call: Call, file: str) -> bool:
    if not re.search(file, call.command):
        return False
    shows = rf"\b(cat|tail|grep)\b[^;&>\n]{{0,300}}{file}"
    return call.outcome is not Outcome.DENIED and re.search(shows, call.command) is not None
