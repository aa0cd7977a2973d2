"""Where the person is in a list of items.

The cursor lives here, not in a widget, so that each key of a burst sees the move that the
key before it made.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from muster.review.listing import ListedItem


@dataclass(eq=False)
class QueueRow:
    entry: ListedItem
    mark: str
    gone: bool = False
    """Decided and no longer listed. It keeps its place, so that the rows do not shift."""


@dataclass
class Queue:
    places: list[QueueRow] = field(default_factory=list)
    cursor: int = 0
    """One past the last place is the end of the queue, where no key decides anything."""
    touched: bool = False

    @property
    def current(self) -> QueueRow | None:
        return self.places[self.cursor] if self.cursor < len(self.places) else None

    @property
    def left(self) -> int:
        return sum(place.entry.waiting and not place.mark for place in self.places)

    def move_to(self, index: int) -> None:
        self.cursor = max(min(index, len(self.places) - 1), 0)
        self.touched = True

    def find(self, item: str) -> int | None:
        return next((n for n, p in enumerate(self.places) if p.entry.item.id == item), None)

    def settle(self, place: QueueRow, mark: str) -> None:
        """Mark a place and go on. What asks for the person ends before what is only listed."""
        place.mark, self.touched = mark, True
        if place is self.current:
            self.cursor = self._next_open(self.cursor + 1, asking=place.entry.waiting)

    def reopen(self, index: int) -> None:
        self.places[index].mark, self.places[index].gone = "", False
        self.move_to(index)

    def _next_open(self, start: int, *, asking: bool) -> int:
        for index, place in enumerate(self.places[start:], start):
            if not place.mark and (place.entry.waiting or not asking):
                return index
        return len(self.places)

    def update(self, entries: Sequence[ListedItem]) -> None:
        """Take a fresh list. Once the person has started, the rows keep their order."""
        if not self.touched:
            self.places = [QueueRow(entry, entry.item.mark) for entry in entries]
            self.cursor = self._next_open(0, asking=True) if self.left else 0
            return
        fresh = {entry.key: entry for entry in entries}
        arrived = []
        for place in self.places:
            entry = fresh.pop(place.entry.key, None)
            place.gone = entry is None
            if entry:
                if entry.waiting and not place.entry.waiting and not place.mark:
                    arrived.append(place)
                place.entry = entry
                place.mark = "" if entry.waiting else entry.item.mark or place.mark
        arrived += [QueueRow(entry, entry.item.mark) for entry in fresh.values()]
        self._rearrange([place for place in arrived if place is not self.current])

    def _rearrange(self, arrived: list[QueueRow]) -> None:
        """What has begun to ask for the person goes after the rest of what does."""

        def kept(places: list[QueueRow]) -> list[QueueRow]:
            return [p for p in places if p not in arrived and (p.mark or not p.gone)]

        behind, ahead = kept(self.places[: self.cursor]), kept(self.places[self.cursor :])
        asking = [place for place in arrived if place.entry.waiting]
        # Never at the cursor: a key may already be on its way to that row.
        at = max((n + 1 for n, place in enumerate(ahead) if place.entry.waiting), default=1)
        at_end = not ahead
        ahead[at:at] = asking
        self.places = behind + ahead + [place for place in arrived if place not in asking]
        self.cursor = self._next_open(len(behind), asking=True) if at_end else len(behind)
