"""One visit to a pane: its filter, its queue, and what it says when there is nothing to show."""

from dataclasses import dataclass, field

from muster.base.text import count
from muster.review.agenda import with_the_same_claims
from muster.review.item import Choice, Line, Section, Tone, section
from muster.review.panes import PANES
from muster_tui.queue import Queue
from muster_tui.shelf import EVERYTHING, Shelf, Wanted

TODAY = "Today"
MORNING = "Review"
"""All of today's items in one queue, whatever their pane."""
SEARCH = "Search"

_KINDS = {pane.name: pane.kinds for pane in PANES} | {SEARCH: ("search",)}


@dataclass
class View:
    name: str
    shelf: Shelf
    text: str = ""
    queue: Queue = field(default_factory=Queue)

    @property
    def wanted(self) -> tuple[Wanted, ...]:
        if self.name in (TODAY, MORNING):
            return EVERYTHING
        return tuple((kind, self.text) for kind in _KINDS[self.name])

    @property
    def is_fresh(self) -> bool:
        return self.shelf.fresh.issuperset([*self.wanted, *EVERYTHING])

    def filter(self, text: str) -> None:
        if text.strip() != self.text:
            self.text, self.queue.touched = text.strip(), False
            self.update()

    def update(self) -> None:
        if self.name == MORNING:
            shown = [place.entry for place in self.queue.places if self.queue.touched]
            listed = self.shelf.entries(EVERYTHING)
            self.queue.update(with_the_same_claims(self.shelf.agenda.entries, shown, listed))
        elif self.name != TODAY and self.shelf.holds(self.wanted):
            self.queue.update(self.shelf.entries(self.wanted))

    @property
    def actions(self) -> list[Choice]:
        if self.name == MORNING:
            return []
        return list(self.shelf.actions((kind, "") for kind in _KINDS[self.name]))

    @property
    def choices(self) -> list[Choice]:
        """The item's own keys, then the pane's. Only what is on screen can be decided."""
        place = (
            self.queue.current if self.name == MORNING or self.shelf.holds(self.wanted) else None
        )
        own = list(place.entry.item.choices) if place and not place.gone else []
        own.sort(key=lambda choice: {"y": 0, "n": 1, "s": 2}.get(choice.key, 3))
        return own + [a for a in self.actions if all(a.key != choice.key for choice in own)]

    @property
    def overview(self) -> list[Line]:
        if self.name != MORNING:
            return list(self.shelf.overview((kind, "") for kind in _KINDS[self.name]))
        done = len(self.queue.places) - self.queue.left
        filled = 20 * done // max(len(self.queue.places), 1)
        progress = f"{'━' * filled}{'─' * (20 - filled)} {done} of {len(self.queue.places)}"
        if place := self.queue.current:
            progress += (
                f" · {count(self._left_of(place.entry.kind.name), *place.entry.kind.headline)}"
            )
        return [Line(progress, Tone.QUIET, clip=True)]

    def _left_of(self, kind: str) -> int:
        return sum(not p.mark and p.entry.kind.name == kind for p in self.queue.places)

    @property
    def tally(self) -> str:
        if not self.text:
            return f"{self.queue.left} left" if self.queue.left else ""
        shown = [listing.shown for listing in self.shelf.of(self.wanted) if listing.shown]
        everything = self.shelf.entries((kind, "") for kind in _KINDS[self.name])
        return shown[0] if shown else f"{len(self.queue.places)} of {len(everything)}"

    @property
    def placeholder(self) -> str:
        if self.name == SEARCH:
            return "Search notes and history"
        return "Filter by words, project:NAME or agent:NAME" if self.name == "Claims" else "Filter"

    def ending(self, *, importing: bool) -> Section:
        """Reading, filtered out, finished and not set up each say their own thing."""
        boards = self.shelf.boards
        if not self.shelf.holds(self.wanted) or (
            importing and not self.queue.places and not self.text
        ):
            return section(self.name, Line("Reading…", Tone.QUIET))
        if self.name == TODAY and boards.no_logs:
            offer = "Press d to try Muster on invented history."
            return section(boards.no_logs.heading, offer, *boards.no_logs.lines)
        if self.text and not self.queue.places:
            return section(self.name, "No match. Esc clears.")
        if self.queue.left:
            return section(
                "End of the queue",
                f"{count(self.queue.left, 'item')} above still open: k goes back.",
            )
        if self.name in (TODAY, MORNING) or self.queue.places:
            reviewed = sum(bool(place.mark) for place in self.queue.places)
            done = f"✓ All {reviewed} reviewed." if reviewed > 1 else "✓ Nothing needs you here."
            return section("Finished", Line(done, Tone.GOOD), *self._what_next())
        said = dict.fromkeys(one.empty for one in self.shelf.of(self.wanted) if one.empty)
        return section(self.name, "\n\n".join(said) or "Nothing here needs you.")

    def _what_next(self) -> list[str]:
        agenda = self.shelf.agenda
        rest = (
            ["Press g for the rest of this pane."]
            if any(not p.mark for p in self.queue.places)
            else []
        )
        if agenda.groups and self.name not in (TODAY, MORNING):
            return ["", "Press space for the rest of today's review.", *rest]
        later = [f"{count(agenda.later, 'item')} can wait for another day."] if agenda.later else []
        return ["", *later, self.shelf.boards.next_run, *rest]
