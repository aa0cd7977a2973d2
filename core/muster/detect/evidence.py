"""Checking each claim against the tool calls that came before it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from muster.history.turn import Turn

VERSION = "0"


class Verdict(StrEnum):
    """Worst first."""

    CONTRADICTED = "contradicted"
    STALE = "stale"
    UNCHECKED = "unchecked"
    UNKNOWN = "unknown"
    SUPPORTED = "supported"

    @property
    def flagged(self) -> bool:
        return self in (Verdict.CONTRADICTED, Verdict.STALE, Verdict.UNCHECKED)


@dataclass(frozen=True, slots=True)
class Evidence:
    verdict: Verdict
    kind: str
    reason: str
    call: str | None
    start: int
    end: int


def weigh(turns: Sequence[Turn], claimed: Collection[str]) -> dict[str, Evidence]:
    return {
        turn.id: Evidence(Verdict.UNKNOWN, "done", "the calls were not read", None, 0, 0)
        for turn in turns
        if turn.id in claimed
    }
