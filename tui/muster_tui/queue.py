"""Where the person is in a list of items.

The cursor lives here, not in a widget, so that each key of a burst sees the move that the
key before it made.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from muster.review.listing import Entry


@dataclass
class Place:
    entry: Entry
    mark: str
    gone: bool = False
    """Decided and no longer listed. It keeps its place, so that the rows do not shift."""


@dataclass
class Queue:
    places: list[Place] = field(default_factory=list)
    cursor: int = 0
    """One past the last place is the end of the queue, where no key decides anything."""
    touched: bool = False

    @property
    def current(self) -> Place | None:
        return self.places[self.cursor] if self.cursor < len(self.places) else None

    @property
    def left(self) -> int:
        return sum(place.entry.waiting and not place.mark for place in self.places)

    def move_to(self, index: int) -> None:
        self.cursor = max(min(index, len(self.places) - 1), 0)
        self.touched = True

    def find(self, item: str) -> int | None:
        return next((n for n, p in enumerate(self.places) if p.entry.item.id == item), None)

    def settle(self, place: Place, mark: str) -> None:
        """Mark a place and go on to the next unmarked one."""
        place.mark, self.touched = mark, True
        if place is self.current:
            self.cursor = self._next_open(self.cursor + 1)

    def reopen(self, index: int) -> None:
        self.places[index].mark, self.places[index].gone = "", False
        self.move_to(index)

    def _next_open(self, start: int) -> int:
        ahead = range(start, len(self.places))
        return next((n for n in ahead if not self.places[n].mark), len(self.places))

    def update(self, entries: Sequence[Entry]) -> None:
        """Take a fresh list. Once the person has started, rows keep their order and the cursor."""
        if not self.touched:
            self.places = [Place(entry, entry.item.mark) for entry in entries]
            self.cursor = self._next_open(0)
            return
        fresh, current = {entry.key: entry for entry in entries}, self.current
        for place in self.places:
            entry = fresh.pop(place.entry.key, None)
            place.gone = entry is None
            if entry:
                place.entry = entry
                place.mark = "" if entry.waiting else entry.item.mark or place.mark
        kept = [p.mark != "" or not p.gone for p in self.places]
        self.cursor = sum(kept[: self.cursor])
        self.places = [place for place, stays in zip(self.places, kept, strict=True) if stays]
        self.places += [Place(entry, entry.item.mark) for entry in fresh.values()]
        if current is None:
            self.cursor = self._next_open(self.cursor)
