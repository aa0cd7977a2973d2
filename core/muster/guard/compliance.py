"""Did it work? How often a rule's check was met before the lesson, and how often since."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from muster.base import clock
from muster.base.home import Home
from muster.guard.firings import SCHEMA
from muster.guard.rule import Rule
from muster.guard.rule_changes import added_at
from muster.history.store import history_db

_BARS = "▁▂▃▄▅▆▇"  # a full block would run into the row above
_MOST_BARS = 12


@dataclass(frozen=True, slots=True)
class TimesMet:
    times: Sequence[bool]
    """Whether it was met each time, the oldest first. An attempt that was blocked was not."""

    def __str__(self) -> str:
        met, every = sum(self.times), len(self.times)
        return f"{met:,} of {every:,} ({100 * met // every}%)" if every else "no occasion yet"

    @property
    def chart(self) -> str:
        """Each bar is an equal run of occasions, so that a quiet week weighs nothing."""
        every = len(self.times)
        bars = min(every, _MOST_BARS)
        runs = (self.times[n * every // bars : (n + 1) * every // bars] for n in range(bars))
        return "".join(_BARS[(len(_BARS) - 1) * sum(run) // len(run)] for run in runs)


@dataclass(frozen=True, slots=True)
class Compliance:
    since: datetime
    before: TimesMet
    after: TimesMet

    def rows(self) -> list[str]:
        width = max(len(self.before.chart), len(self.after.chart))
        shares = (("before", self.before), ("since ", self.after))
        return [f"{name}  {share.chart:<{width}}  {share}" for name, share in shares]


def compliance_of(home: Home, rule: Rule, lesson: datetime | None = None) -> Compliance | None:
    """`lesson` is when its clause was confirmed. None where there is nothing to count."""
    if not rule.needs_evidence or not home.history_db.exists():
        return None
    since = lesson or added_at(home, rule) or clock.now()
    with history_db(home, SCHEMA) as db:
        query = "SELECT at >= ?, met FROM occasions WHERE rule = ? ORDER BY at, rowid"
        rows = db.execute(query, [clock.stamp(since), rule.id]).fetchall()
    before, after = ([bool(met) for late, met in rows if late == side] for side in (0, 1))
    return Compliance(since, TimesMet(before), TimesMet(after)) if rows else None
