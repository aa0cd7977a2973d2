"""What needs the person today, in order. The queue ends, even after a month away."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil

from muster.base import clock, settings
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.decisions.record import decided_since
from muster.review.item import Kind, Section, Urgency, section
from muster.review.listing import ListedItem, Listing, load
from muster.review.panes import KINDS
from muster.review.vault_look import one_look

MOST_OF_A_KIND = 10

_CLAIMS = "claims.episodes"
_NOTHING = section("")


@dataclass(frozen=True, slots=True)
class ReviewSettings:
    items_a_day: int = 25

    def __post_init__(self) -> None:
        if self.items_a_day < 1:
            raise ValueError("items_a_day must be 1 or more")


def review_settings(home: Home) -> ReviewSettings:
    return settings.section(home, "review", ReviewSettings)


@dataclass(frozen=True, slots=True)
class AgendaRow:
    """The items of one kind: a row on Today."""

    kind: Kind
    entries: tuple[ListedItem, ...]

    @property
    def urgency(self) -> Urgency:
        return self.entries[0].item.urgency

    @property
    def headline(self) -> str:
        return self.kind.headline[len(self.entries) != 1]


@dataclass(frozen=True, slots=True)
class Agenda:
    groups: tuple[AgendaRow, ...] = ()
    later: int = 0
    """Items that did not fit today."""

    @property
    def entries(self) -> list[ListedItem]:
        return [entry for group in self.groups for entry in group.entries]

    @property
    def urgent(self) -> int:
        return sum(entry.item.urgency <= Urgency.HIGH for entry in self.entries)

    @property
    def minutes(self) -> int:
        return ceil(sum(entry.kind.seconds for entry in self.entries) / 60)

    @property
    def size(self) -> str:
        if not self.groups:
            return "nothing needs you"
        return f"{count(len(self.entries), 'item')}, about {self.minutes} min"


@dataclass(frozen=True, slots=True)
class Boards:
    """What stands around the list on Today. `muster.review.boards` fills it in."""

    night: str = ""
    next_run: str = ""
    numbers: Section = _NOTHING
    running: Section = _NOTHING
    no_logs: Section | None = None
    """Where Muster looked, when it found no history at all."""


def agenda(home: Home) -> Agenda:
    with one_look():
        return plan([load(home, source) for source in KINDS], room_today(home))


def room_today(home: Home) -> int:
    """Decisions already made today use the day's allowance up, so that the queue never refills."""
    try:
        return review_settings(home).items_a_day - decided_since(home, clock.midnight())
    except MusterError:  # the listings that read the same files show the error as an item
        return ReviewSettings().items_a_day


def plan(listings: Iterable[Listing], room: int) -> Agenda:
    """Alarms always fit. Within one urgency the kinds take turns, so that none is crowded out."""
    ranked: list[tuple[Urgency, int, ListedItem]] = []
    seen: set[tuple[str, str]] = set()
    places: Counter[str] = Counter()
    waiting = (entry for listing in listings for entry in listing.entries if entry.waiting)
    for entry in (entry for entry in waiting if entry.item.urgency < Urgency.OPTIONAL):
        # One unreadable file can break several kinds; say so once.
        if (entry.kind.name, entry.item.id) not in seen:
            seen.add((entry.kind.name, entry.item.id))
            ranked.append((entry.item.urgency, places[entry.kind.name], entry))
            places[entry.kind.name] += 1
    groups: dict[str, list[ListedItem]] = {}
    for urgency, _, entry in sorted(ranked, key=lambda ranking: ranking[:2]):
        crowded = len(groups.get(entry.kind.name, ())) >= MOST_OF_A_KIND
        if not crowded and (room > 0 or urgency is Urgency.ALARM):
            groups.setdefault(entry.kind.name, []).append(entry)
            room -= 1
    return Agenda(
        tuple(AgendaRow(entries[0].kind, tuple(entries)) for entries in groups.values()),
        later=len(ranked) - sum(map(len, groups.values())),
    )


def with_the_same_claims(
    planned: Sequence[ListedItem], shown: Sequence[ListedItem], listed: Iterable[ListedItem]
) -> list[ListedItem]:
    """An answer ranks the claims afresh. One already `shown` gives its place to no newcomer."""
    known, due = {entry.key for entry in shown}, {entry.key for entry in planned}
    still_open = {e.key: e for e in listed if e.source == _CLAIMS and not e.item.mark}
    outranked = (
        replace(fresh, item=replace(fresh.item, urgency=entry.item.urgency))
        for entry in shown
        if entry.waiting and entry.key not in due and (fresh := still_open.get(entry.key))
    )
    return [
        next(outranked, e) if e.source == _CLAIMS and e.key not in known else e for e in planned
    ]
