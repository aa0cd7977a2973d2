"""In how many of a project's sessions an error was seen: in all, lately, and around a moment."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile
from typing import NamedTuple

from muster.base.text import count
from muster.history import store

LATELY = 20
"""Sessions, or the later half of a shorter history."""
_EXPECTED = 3
"""Failures. If the old rate would have brought this many, seeing none is unlikely to be luck."""


class FailureRate(NamedTuple):
    failed: int
    sessions: int

    def __str__(self) -> str:
        return f"{self.failed:,} of {count(self.sessions, 'session')}"

    @property
    def share(self) -> float:
        return self.failed / self.sessions if self.sessions else 0.0


@dataclass(frozen=True, slots=True)
class SessionStarts:
    """A project's sessions, the earliest first."""

    started: dict[str, datetime]

    @classmethod
    def of(cls, db: sqlite3.Connection, project: str) -> "SessionStarts":
        sessions = sorted(store.sessions(db, project), key=lambda one: one.started)
        return cls({one.session: one.started for one in sessions})

    def rate(self, failed: Collection[str]) -> FailureRate:
        return FailureRate(len(failed), max(len(self.started), len(failed)))

    def around(self, failed: Collection[str], moment: datetime) -> tuple[FailureRate, FailureRate]:
        """Before and since. A session reads its instructions when it starts."""
        hit = self._hit(failed)
        return _split(hit, sum(started < moment for started in self.started.values()))

    def from_first(self, failed: Collection[str]) -> "SessionStarts":
        """Without the sessions from before the error was first seen."""
        return SessionStarts(dict(dropwhile(lambda x: x[0] not in failed, self.started.items())))

    def lately(self, failed: Collection[str]) -> FailureRate:
        return _earlier_and_lately(self._hit(failed))[1]

    def trend(self, failed: Collection[str]) -> str:
        """rising, steady, falling or stopped. Steady unless the counts are enough to say more."""
        hit = self._hit(failed)
        if True not in hit:
            return "steady"
        active, quiet = _split(hit, len(hit) - hit[::-1].index(True))
        if active.share * quiet.sessions >= _EXPECTED and quiet.sessions >= LATELY / 2:
            return "stopped"
        earlier, lately = _earlier_and_lately(hit)
        if lately.failed >= _EXPECTED and lately.share >= 2 * earlier.share:
            return "rising"
        return "falling" if has_fallen(earlier, lately) else "steady"

    def _hit(self, failed: Collection[str]) -> list[bool]:
        return [session in failed for session in self.started]


def has_fallen(before: FailureRate, since: FailureRate) -> bool:
    """To half or less, over enough sessions to tell."""
    return before.share * since.sessions >= _EXPECTED and since.share <= before.share / 2


def has_not_fallen(before: FailureRate, since: FailureRate) -> bool:
    return since.failed > 1 and since.share > before.share / 2


def _earlier_and_lately(hit: list[bool]) -> tuple[FailureRate, FailureRate]:
    return _split(hit, len(hit) - min(LATELY, len(hit) // 2))


def _split(hit: list[bool], at: int) -> tuple[FailureRate, FailureRate]:
    return FailureRate(sum(hit[:at]), at), FailureRate(sum(hit[at:]), len(hit) - at)
