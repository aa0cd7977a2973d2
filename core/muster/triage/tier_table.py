"""The golden questions' three tiers, as a table."""

from muster.base import clock
from muster.golden.questions import Tier
from muster.golden.result import CODE
from muster.golden.trends import Record


def tier_heading(record: Record) -> str:
    grader = "" if record.grader == CODE else f" · {record.grader}"
    when = clock.when(record.runs[-1].at)
    return f"tier    passed  change  expired  trend, 0-100% · {when}{grader}"


def tier_row(record: Record, tier: Tier) -> str:
    score, change = record.runs[-1].score(tier), record.change(tier)
    row = f"{tier:<6}{score!s:>8}{f'{change:+}' if change else '0':>8}{score.expired:>9}"
    ungraded = f"  {score.ungraded} ungraded" if score.ungraded else ""
    return f"{row}  {record.trend(tier)}{ungraded}"
