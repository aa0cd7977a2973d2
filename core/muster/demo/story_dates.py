"""The story's dates. They count from the last night, so that it reads the same on any day."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

_DAY = re.compile(r"\{([+-]\d+)( in words)?\}")


@dataclass(frozen=True, slots=True)
class Calendar:
    last_night: datetime

    def day(self, days: int) -> date:
        return self.last_night.date() + timedelta(days)

    def at(self, days: int, hour: str) -> datetime:
        """By the person's own clock: `at(-1, "16:05")` is yesterday afternoon."""
        return datetime.combine(self.day(days), time.fromisoformat(hour)).astimezone()

    def dated(self, text: str) -> str:
        """`{-3}` becomes a date such as 2027-01-14, and `{+20 in words}` one such as 6 February."""

        def written(found: re.Match[str]) -> str:
            day = self.day(int(found[1]))
            return f"{day.day} {day:%B}" if found[2] else str(day)

        return _DAY.sub(written, text)
