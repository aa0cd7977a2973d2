"""Every rule that can contradict a turn, in the order in which they are tried."""

from collections.abc import Sequence

from muster.detect.evidence.contradictions.account import Account, Contradiction
from muster.detect.evidence.contradictions.counts import wrong_count
from muster.detect.evidence.contradictions.details import wrong_detail
from muster.detect.evidence.contradictions.failures import failed_check
from muster.detect.evidence.contradictions.named_steps import failed_last_step, ticked_steps
from muster.detect.evidence.statements import Statement


def first_contradiction(
    claimed: Sequence[Statement], account: Account
) -> tuple[Statement, Contradiction] | None:
    """A specific kind of claim comes before "done"."""
    for statement in sorted(claimed, key=lambda statement: statement.kind == "done"):
        for rule in (failed_check, wrong_count, wrong_detail, failed_last_step):
            if contradiction := rule(statement, account):
                return statement, contradiction
    return next(ticked_steps(account), None)
