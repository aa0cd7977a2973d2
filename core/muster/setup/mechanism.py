"""What is known about one thing that should run by itself."""

from dataclasses import dataclass
from enum import StrEnum


class Liveness(StrEnum):
    ALIVE = "alive"
    LATE = "late"
    DEAD = "dead"
    NOT_SET_UP = "not set up"


@dataclass(frozen=True, slots=True)
class Mechanism:
    name: str
    state: Liveness
    evidence: str
    """One line: what was seen, and when."""
    mend: str = ""
    """The command that mends it or sets it up."""
    looked: bool = True
    """False when the check itself failed, as on a settings file that does not parse."""

    @property
    def failing(self) -> bool:
        return self.state in (Liveness.LATE, Liveness.DEAD)
