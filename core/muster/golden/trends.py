"""Past runs of the eval, and what they show: trends, flips, falls and long misses."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from muster.base import clock
from muster.base.database import Schema, opened, writing
from muster.golden.questions import Tier
from muster.golden.result import Cause, EvalScore, Grade, QuestionResult
from muster.vault.folder import Vault

if TYPE_CHECKING:
    from sqlite_utils import Database

RUNS_COMPARED = 90
TREND_NIGHTS = 30

SCHEMA = Schema("eval")


@SCHEMA.step
def m001_runs(db: "Database") -> None:
    db.table("eval_runs").create(
        {"id": int, "vault": str, "at": str, "grader": str, "grades": str, "results": str}, pk="id"
    )


@dataclass(frozen=True, slots=True)
class PastRun:
    id: int
    at: datetime
    grades: dict[str, dict[str, str]]
    """By tier, then by question key."""

    @property
    def day(self) -> date:
        return self.at.astimezone().date()

    def of(self, tier: Tier) -> dict[str, str]:
        return self.grades.get(tier, {})

    def score(self, tier: Tier) -> EvalScore:
        return EvalScore.of(map(Grade, self.of(tier).values()))


@dataclass(frozen=True, slots=True)
class Fall:
    since: PastRun
    lost: list[QuestionResult]
    """These passed then, and miss now."""


@dataclass(frozen=True, slots=True)
class Record:
    """The runs of the latest run's grader, oldest first. Graders are never mixed."""

    grader: str
    runs: list[PastRun]
    results: dict[str, QuestionResult]
    """Of the latest run, by question key."""

    @property
    def nights(self) -> list[PastRun]:
        """The last run of each day."""
        return list({run.day: run for run in self.runs}.values())

    def trend(self, tier: Tier) -> str:
        """A bar a night from 0 to 100%, never rescaled. Only a full score fills the bar."""
        scores = (night.score(tier) for night in self.nights[-TREND_NIGHTS:])
        return "".join(
            "▁▂▃▄▅▆▇"[6 * s.passed // s.total] if s.total and not s.ungraded else "·"
            for s in scores
        )

    def flipped(self, result: QuestionResult) -> bool:
        """From pass to miss or back, since the run before."""
        before = self.runs[-2].of(result.tier).get(result.key) if len(self.runs) > 1 else None
        return {before, result.grade} == {Grade.PASS, Grade.MISS}

    def change(self, tier: Tier) -> int:
        flips = [r for r in self.results.values() if r.tier is tier and self.flipped(r)]
        return sum(1 if result.grade is Grade.PASS else -1 for result in flips)

    def nights_missed(self, result: QuestionResult) -> int:
        """In a row, up to the latest. A night with no grade neither counts nor breaks the row."""
        grades = [night.of(result.tier).get(result.key) for night in reversed(self.nights)]
        graded = [grade for grade in grades if grade != Grade.UNGRADED]
        return next((n for n, grade in enumerate(graded) if grade != Grade.MISS), len(graded))

    def fall(self, tier: Tier, keys: Collection[str], seen: int = 0) -> Fall | None:
        """The tier's drop from its best run since run `seen`, on these unchanged questions.

        Comparing with last night alone would let a slow decline, or an unread one, pass.
        """
        now = [r for r in self.results.values() if r.tier is tier and r.key in keys]
        worst, fall = 0, None
        for run in reversed([run for run in self.runs if run.id >= seen]):
            moves = [(run.of(tier).get(result.key), result.grade, result) for result in now]
            lost = [result for *move, result in moves if move == [Grade.PASS, Grade.MISS]]
            gained = sum(move == [Grade.MISS, Grade.PASS] for *move, _ in moves)
            if len(lost) - gained > worst:
                worst, fall = len(lost) - gained, Fall(run, lost)
        return fall


def record(vault: Vault, grader: str, results: Sequence[QuestionResult]) -> None:
    grades = {tier: {r.key: r.grade for r in results if r.tier is tier} for tier in Tier}
    details = json.dumps([asdict(result) for result in results])
    with opened(vault.home.decisions_db, SCHEMA, durable=True) as db, writing(db):
        # Grades are kept for good; the quoted lines only until the next run.
        db.execute(
            "UPDATE eval_runs SET results = NULL WHERE vault = ? AND results IS NOT NULL",
            (vault.key,),
        )
        db.execute(
            "INSERT INTO eval_runs (vault, at, grader, grades, results) VALUES (?, ?, ?, ?, ?)",
            (vault.key, clock.stamp(), grader, json.dumps(grades), details),
        )


def read_record(vault: Vault) -> Record | None:
    """None before the first run."""
    if not vault.home.decisions_db.exists():
        return None
    with opened(vault.home.decisions_db, SCHEMA) as db:
        rows = db.execute(
            "SELECT * FROM eval_runs WHERE vault = :vault AND grader ="
            " (SELECT grader FROM eval_runs WHERE vault = :vault ORDER BY id DESC LIMIT 1)"
            " ORDER BY id DESC LIMIT :most",
            {"vault": vault.key, "most": RUNS_COMPARED},
        ).fetchall()
    if not rows:
        return None
    past = [
        PastRun(r["id"], datetime.fromisoformat(r["at"]), json.loads(r["grades"])) for r in rows
    ]
    results = map(_result, json.loads(rows[0]["results"] or "[]"))
    return Record(rows[0]["grader"], past[::-1], {result.key: result for result in results})


def _result(stored: dict[str, Any]) -> QuestionResult:
    stored["tier"], stored["grade"] = Tier(stored["tier"]), Grade(stored["grade"])
    stored["cause"] = stored["cause"] and Cause(stored["cause"])
    stored["retrieved"] = tuple(stored["retrieved"])
    return QuestionResult(**stored)
