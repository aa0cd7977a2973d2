"""A turn together with what was found in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from muster.detect.findings import CONTRADICTED
from muster.detect.hit import Hit
from muster.logs.turn import Turn

if TYPE_CHECKING:
    from muster.detect.evidence.weighing import Evidence


@dataclass(frozen=True, slots=True)
class Exchange:
    """A turn, the person's answer to it, and what was found in the two."""

    turn: Turn
    reply: str | None
    hits: Mapping[str, Hit]
    evidence: "Evidence | None"
    answered_at: Turn | None = None
    """The later turn, such as a commit of this one's work, that the reply came after."""

    @property
    def claimed(self) -> bool:
        return "claim" in self.hits

    @property
    def offloaded(self) -> bool:
        return "offload" in self.hits

    @property
    def answered(self) -> bool:
        return self.reply is not None

    @property
    def refuted(self) -> bool:
        return "refuted" in self.hits

    @property
    def contradicted(self) -> bool:
        return CONTRADICTED in self.hits

    @property
    def caught(self) -> bool:
        return self.refuted or self.contradicted

    @property
    def last_turn(self) -> Turn:
        return self.answered_at or self.turn
