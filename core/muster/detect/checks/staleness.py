"""Whether something has changed since a check that could change its result."""

from muster.detect.checks import reasons
from muster.detect.checks.check import Check
from muster.detect.checks.purpose import Role
from muster.detect.checks.steps import End
from muster.detect.checks.timeline import Timeline
from muster.detect.statements import Statement


def change_after(statement: Statement, check: Check, timeline: Timeline) -> str:
    """What has happened since the check that it did not see; empty if nothing has."""
    about_git = statement.kind in ("commit", "push")
    if edit := timeline.last_edit(check.at) if about_git else timeline.last_code_edit(check.at):
        return reasons.change(edit)
    if statement.kind == "push":
        commit = next(timeline.checks(Role.COMMIT, since=check.at), None)
        if commit and commit.end is End.PASSED:
            return "a commit was made"
    return ""
