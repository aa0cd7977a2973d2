"""What the core last said about each kind of item, and which of it is out of date."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from muster.review.agenda import Agenda, Boards, plan
from muster.review.item import Choice, Line
from muster.review.listing import ListedItem, Listing
from muster.review.panes import KINDS, PANES

Wanted = tuple[str, str]
"""A kind, and the typed text that filters it."""

EVERYTHING: tuple[Wanted, ...] = tuple((kind, "") for kind in KINDS)


@dataclass
class Shelf:
    listings: dict[Wanted, Listing] = field(default_factory=dict)
    fresh: set[Wanted] = field(default_factory=set)
    generation: int = 0
    """Rises with each decision, so that an answer fetched before it is not trusted after it."""
    boards: Boards = field(default_factory=Boards)
    boards_fresh: bool = False
    agenda: Agenda = field(default_factory=Agenda)

    def outdate(self) -> None:
        self.generation += 1
        self.fresh.clear()
        self.boards_fresh = False

    def put(self, listings: dict[Wanted, Listing], room: int) -> None:
        # Only the newest filter's results are worth keeping.
        if texts := {text for _, text in listings if text}:
            self.listings = {w: v for w, v in self.listings.items() if w[1] in ("", *texts)}
        self.listings |= listings
        self.fresh = (self.fresh | listings.keys()) & self.listings.keys()
        self.agenda = plan(self.of(EVERYTHING), room)

    def holds(self, wanted: Iterable[Wanted]) -> bool:
        return all(one in self.listings for one in wanted)

    def of(self, wanted: Iterable[Wanted]) -> list[Listing]:
        return [self.listings[one] for one in wanted if one in self.listings]

    def entries(self, wanted: Iterable[Wanted]) -> list[ListedItem]:
        unique = {(e.kind.name, e.item.id): e for one in self.of(wanted) for e in one.entries}
        return sorted(unique.values(), key=lambda entry: entry.item.urgency)

    def overview(self, wanted: Iterable[Wanted]) -> Sequence[Line]:
        return [line for listing in self.of(wanted) for line in listing.overview]

    def actions(self, wanted: Iterable[Wanted]) -> Sequence[Choice]:
        return [action for listing in self.of(wanted) for action in listing.actions]

    def tabs(self) -> list[tuple[str, int]]:
        sources = [entry.source for entry in self.agenda.entries]
        return [("Today", 0)] + [
            (pane.name, sum(source in pane.kinds for source in sources)) for pane in PANES[1:]
        ]
