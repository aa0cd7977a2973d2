"""What followed the mending of a line: did the failures behind it fall?"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from muster.base import clock
from muster.base.home import Home
from muster.decisions.record import Answer, latest
from muster.instructions.stale_line import StaleLine
from muster.lessons.failure_rates import FailureRate, has_fallen, has_not_fallen
from muster.lessons.recurring_failures import RecurringFailure

MENDED = "mended-failure"


@dataclass(frozen=True, slots=True)
class AfterMending:
    failure: RecurringFailure
    answer: Answer

    @property
    def at(self) -> datetime:
        return datetime.fromisoformat(self.answer.detail["at"])

    @property
    def line(self) -> tuple[str, str, str]:
        """Its file, and its text before and after."""
        detail = self.answer.detail
        return detail["file"], detail["old"], detail["new"]

    @property
    def rates(self) -> tuple[FailureRate, FailureRate]:
        """From the first failure up to the mend, and since."""
        sessions = self.failure.sessions
        return self.failure.starts.from_first(sessions).around(sessions, self.at)

    @property
    def fell(self) -> bool:
        return has_fallen(*self.rates)

    @property
    def did_not_fall(self) -> bool:
        return has_not_fallen(*self.rates)

    @property
    def was_seen(self) -> bool:
        return self.answer.answer == "fell"

    def seen(self) -> Answer:
        return Answer(MENDED, self.answer.item, "fell", self.answer.detail)


def watch_for(failures: Sequence[RecurringFailure], line: StaleLine, new: str) -> list[Answer]:
    """To be recorded with the edit, so that one undo takes back both."""
    detail = {"at": clock.stamp(), "file": line.file, "old": line.text, "new": new}
    return [Answer(MENDED, one.id, "mended", detail) for one in failures]


def after_mending(home: Home, failures: Sequence[RecurringFailure]) -> dict[str, AfterMending]:
    """By the failure's id."""
    answers = latest(home, MENDED)
    return {
        one.id: AfterMending(one, answers[name])
        for one in (failures if answers else ())
        for name in sorted(one.ids & answers.keys(), key=lambda name: answers[name].at)
    }
