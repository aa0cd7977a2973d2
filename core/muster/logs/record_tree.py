"""For logs whose records name their parent: after a rewind, a prompt follows an earlier turn."""

from muster.logs.transcript import Transcript


class RecordTree:
    def __init__(self, talk: Transcript) -> None:
        self._talk = talk
        self._turn_of: dict[str, str | None] = {}

    def __contains__(self, record: str) -> bool:
        return record in self._turn_of

    def add(self, record: str, parent: str, *, spoken: bool) -> None:
        """Call it once the record is read. Bookkeeping stays with its parent's turn."""
        if record:
            own = self._talk.previous
            self._turn_of[record] = own if spoken else self._turn_of.get(parent, own)

    def go_to(self, parent: str) -> None:
        """Call it before a prompt."""
        self._talk.previous = self._turn_of.get(parent, self._talk.previous)
