"""Proposed questions, which wait in their own file until they are promoted, dropped or lapse."""

from dataclasses import dataclass, fields
from datetime import date, timedelta
from pathlib import Path

from muster.golden.questions import GoldenQuestion, QuestionFile

CANDIDATES_FILE = "_eval/candidates.toml"


@dataclass(frozen=True, slots=True, kw_only=True)
class GoldenCandidate(GoldenQuestion):
    fact: str = ""
    """The source line, as it read when this was proposed."""
    proposed: date | None = None
    by: str = ""
    """The model that wrote it; empty when code did."""

    @property
    def file(self) -> str:
        return self.source.rpartition(":")[0] or self.source

    def last_day(self, lapse_days: int) -> date:
        """After which it lapses."""
        unread = self.proposed + timedelta(days=lapse_days) if self.proposed else date.max
        return min(unread, self.expires or date.max)

    def promoted(self) -> GoldenQuestion:
        return GoldenQuestion(
            **{field.name: getattr(self, field.name) for field in fields(GoldenQuestion)}
        )


def candidates_file(root: Path) -> QuestionFile[GoldenCandidate]:
    return QuestionFile.read(root / CANDIDATES_FILE, GoldenCandidate)
