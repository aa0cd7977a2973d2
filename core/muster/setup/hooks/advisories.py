"""How often each optional advisory would have spoken, in the person's own history."""

from dataclasses import dataclass

from muster.base.home import Home
from muster.detect.findings import evidence_counts, findings_db, hit_counts
from muster.detect.rates import turns_with_prose
from muster.setup.hooks.settings import OPT_IN


@dataclass(frozen=True, slots=True)
class AdvisoryRate:
    advisory: str
    times: int
    turns: int

    def __str__(self) -> str:
        if not self.turns:
            return "no history to count in yet"
        return f"{self.times:,} of {self.turns:,} turns ({self.times / self.turns:.0%})"


def rates(home: Home) -> list[AdvisoryRate]:
    times: dict[str, int] = {}
    turns = 0
    if home.history_db.exists():
        with findings_db(home) as db:
            turns = turns_with_prose(db)
            times = evidence_counts(db) | {"offloaded": hit_counts(db).get("offload", 0)}
    return [AdvisoryRate(name, times.get(name, 0), turns) for name in ("contradicted", *OPT_IN)]
