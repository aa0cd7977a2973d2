"""How often each optional advisory would have spoken, in the person's own history."""

from dataclasses import dataclass

from muster.base.home import Home
from muster.detect.findings import findings_db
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
            turns = db.execute("SELECT total(turns) FROM tallies").fetchone()[0]
            times = dict(db.execute("SELECT evidence, count(*) FROM claims GROUP BY 1").fetchall())
            offloads = db.execute("SELECT count(*) FROM hits WHERE detector = 'offload'")
            times["offloaded"] = offloads.fetchone()[0]
    return [
        AdvisoryRate(name, times.get(name, 0), int(turns)) for name in ("contradicted", *OPT_IN)
    ]
