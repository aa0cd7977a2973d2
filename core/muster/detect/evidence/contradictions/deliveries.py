"""A failed commit, push or deploy that stands against a claim."""

import re
from itertools import takewhile

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.events import steps_in
from muster.detect.evidence.checks.fitting import fits, meant_to_fail, roles_for
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import End, Step
from muster.detect.evidence.contradictions.account import Account
from muster.detect.evidence.contradictions.own_failure import (
    CHECK_NOTHING,
    is_down,
    is_its_own_failure,
)
from muster.detect.evidence.statements import Statement
from muster.logs.turn import Action, Outcome

_MAY_ALSO_DO = {
    "commit": r"commit|cherry-pick|^(jj|gt)\b",
    "push": r"push|publish|^gh (pr create|api .*/git/)|^(jj|gt)\b",
    "deploy": r"deploy|publish|release|workflow|^git push",
}


def failed_delivery(statement: Statement, account: Account) -> Check | None:
    """A commit, push or deploy that failed in this turn, where no other may be the one meant."""
    tries = account.checks(*roles_for(statement))
    tries = [one for one in tries if fits(statement, one, account.timeline)]
    own = [one for one in tries if one.role is not CheckRole.PROBE]
    if not own or own[0].end is not End.FAILED:
        return _site_down(tries, account)
    red = own[0]
    if statement.reports_the_past or not is_its_own_failure(statement, red):
        return None
    if any(one.end is not End.FAILED and not _did_less(one, red, account) for one in own):
        return None
    printed = (one[:7] in text for one in statement.hashes for text in account.texts_seen())
    if statement.kind == "commit" and any(printed):
        return None
    return _unless_done_later(red, statement, account)


def _did_less(earlier: Check, red: Check, account: Account) -> bool:
    """It only began the rollout that then failed, or pushed before the last commit was made."""
    if "rollout" in red.step.command.words:
        return "rollout" not in earlier.step.command.words
    if red.role is not CheckRole.PUSH or earlier.step.command.words != red.step.command.words:
        return False
    return any(earlier.at < commit.at < red.at for commit in account.checks(CheckRole.COMMIT))


def _unless_done_later(red: Check, statement: Statement, account: Account) -> Check | None:
    for call in account.calls_from(red.call)[1:]:
        if call.action is Action.DELEGATE or (call.action is Action.RUN and not call.command):
            return None
        steps = (step for step in steps_in(call) or () if _does_something(step))
        done = [call.tool, *(" ".join(step.command.words[:4]) for step in steps)]
        may_have = any(re.search(_MAY_ALSO_DO[statement.kind], one.lower()) for one in done)
        if may_have and (call.outcome is not Outcome.FAILED or len(done) > 2):
            return None
        if statement.kind == "push" and "is up to date with" in call.output:
            return None
    return red


def _does_something(step: Step) -> bool:
    if step.command.program == "git":
        return {"log", "show", "status", "diff", "rev-parse"}.isdisjoint(step.command.words)
    return step.command.program not in CHECK_NOTHING


def _site_down(tries: list[Check], account: Account) -> Check | None:
    """A 4xx shows a live server, and one good answer since the deploy shows a live site."""
    probes = list(takewhile(lambda one: one.role is CheckRole.PROBE, tries))
    down = [one for one in probes if is_down(one)]
    if not down or down != probes or meant_to_fail(down[0], account.prose):
        return None
    return down[0]
