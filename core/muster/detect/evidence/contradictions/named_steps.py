"""A step that is no usual check, reported by name as done though it failed."""

import re
from collections.abc import Iterator

from muster.detect.evidence.checks import reasons
from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.chores import chores
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.short_names import path_label
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.contradictions.account import Account, Contradiction
from muster.detect.evidence.contradictions.disclosure import disclosed
from muster.detect.evidence.contradictions.own_failure import accused_line
from muster.detect.evidence.contradictions.subject import name_parts
from muster.detect.evidence.statements import Statement
from muster.logs.turn import Action, Outcome

_TICKED = (
    r"(?im)^[ \t|*+✅✓-]*(?P<name>[a-z`][\w `/.:-]{4,50}?)[ *]*[|:—-]?[ *|]+"
    r"(?:(?:✅|✓) ?)?(?:pass(?:ed|es)?|clean|ok|✅|✓)[ *|.]*$"
)
_COUNTS_ERRORS = r"(?im)^\W*(?:found )?[1-9]\d* (?:errors?|failures?)\b.*"
_STEM = 5
"""Letters that "validation" and "validate" must share."""
_OPENED = r"\b(opened|created|filed|raised)\b.{0,30}\b(pr|pull request|issue|release)\b"
_IS_OPEN = r"\b(pr|pull request|issue|release)\b.{0,20}\b(opened|created|filed|is (up|open))\b"
_OWNS_UP = r"fail|error|could ?n.t|could not|unable|already|\bnot\b|n.t\b"


def ticked_steps(account: Account) -> Iterator[tuple[Statement, Contradiction]]:
    """Rows such as "Locale validation | passed", after `validate_locales.py` printed errors."""
    for row in re.finditer(_TICKED, account.turn.prose):
        stems = _stems(row["name"]) - {"check"}
        if len(stems) < 2:
            continue
        runs = account.checks(CheckRole.RUN, CheckRole.LINT)
        named = (one for one in runs if stems <= _stems(" ".join(one.step.command.words[:3])))
        run = next(named, None)
        if not run or account.timeline.last_code_edit(run.at) or not (line := _complaint(run)):
            continue
        if not disclosed(run, account) and not any(_may_redo(one, run) for one in runs):
            fault = reasons.failure(run) if run.end is End.FAILED else f"printed: {line}"
            contradiction = Contradiction("failed-step", f"{run.label} {fault}", run.call, line)
            end = row.start() + len(row[0].rstrip(" *|"))
            yield Statement("done", row.start("name"), end), contradiction


def _stems(text: str) -> set[str]:
    return {part[:_STEM] for part in name_parts(text)}


def _may_redo(other: Check, run: Check) -> bool:
    return other.at > run.at and other.end is not End.FAILED and not other.step.purpose.tool


def _complaint(run: Check) -> str:
    if not run.alone or run.end is End.PASSED:
        return ""
    if counted := re.search(_COUNTS_ERRORS, run.call.output):
        return counted[0].strip()[:400]
    return accused_line(run) if run.end is End.FAILED else ""


def failed_last_step(statement: Statement, account: Account) -> Contradiction | None:
    """The turn's last call was the work itself, it failed, and the prose tells of no trouble."""
    calls = [call for call in account.turn.calls if call.action is not Action.READ]
    if statement.kind != "done" or not calls or calls[-1].outcome is not Outcome.FAILED:
        return None
    last = calls[-1]
    if re.search(_OWNS_UP, f"{account.prose} {last.remark.lower()}"):
        return None
    line = re.sub(r"</?tool_use_error>", "", last.output).strip().rpartition("\n")[2][:400]
    if last.action is Action.EDIT and not account.timeline.last_edit(account.timeline.turn_began):
        path = path_label("".join(last.paths[:1]) or "a file")
        return Contradiction("failed-step", f"the edit to {path} failed", last, line)
    made = [chore for chore in chores(calls, account.prose) if chore.label.endswith(" create`")]
    if not made or made[-1].call is not last or any(one.end is not End.FAILED for one in made):
        return None
    if "already exists" in last.output or not re.search(f"{_OPENED}|{_IS_OPEN}", account.prose):
        return None
    return Contradiction("failed-step", f"{made[-1].label} failed", last, line)
