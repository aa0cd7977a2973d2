"""What a detector reports."""

from typing import Literal, NamedTuple

Side = Literal["prose", "reply"]
STANDING = "sets a standing rule"


class Hit(NamedTuple):
    detector: str
    side: Side
    """Whether the match is in the agent's prose or in the person's reply."""
    start: int
    end: int
    """Offsets into that text as it was given."""
    reason: str
    strength: float
    """From 0 to 1. It orders a queue and is not a probability."""

    @property
    def standing(self) -> bool:
        """A correction that would still be worth telling an agent in another task."""
        return self.detector == "correction" and self.reason == STANDING
