"""A claim of success over a check that failed."""

from muster.detect.evidence.checks import reasons
from muster.detect.evidence.checks.purpose import STATIC, CheckRole
from muster.detect.evidence.contradictions.account import Account, Contradiction
from muster.detect.evidence.contradictions.deliveries import failed_delivery
from muster.detect.evidence.contradictions.disclosure import disclosed
from muster.detect.evidence.contradictions.own_failure import accused_line
from muster.detect.evidence.contradictions.red_checks import red_check, red_pipeline
from muster.detect.evidence.contradictions.tries import failed_try
from muster.detect.evidence.statements import Statement

_RULE_FOR = {
    "tests": "red-tests",
    "build": "red-build",
    "lint": "red-lint",
    "commit": "failed-commit",
    "push": "failed-push",
    "deploy": "failed-deploy",
    "done": "failed-run",
}


def failed_check(statement: Statement, account: Account) -> Contradiction | None:
    if statement.relative:
        return None
    if statement.kind == "done":
        red = failed_try(statement, account)
    elif statement.kind in ("commit", "push", "deploy"):
        red = failed_delivery(statement, account)
    elif statement.about == "ci":
        red = red_pipeline(account)
    else:
        red = red_check(statement, account)
    if not red or disclosed(red, account):
        return None
    timeline = account.timeline
    reason = f"{timeline.label_of(red)} {reasons.failure(red)}"
    if red.role in STATIC and (edit := timeline.last_code_edit(red.at)):
        reason += f"; not re-run after {reasons.change(edit)}"
    rule = "red-ci" if red.role is CheckRole.CI else _RULE_FOR[statement.kind]
    rule = "no-tests" if red.summary.empty else rule
    return Contradiction(rule, reason, red.call, accused_line(red))
