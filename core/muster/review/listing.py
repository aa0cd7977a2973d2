"""One kind's items as they stand now, with what is put off set aside and failure made visible."""

from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module

from muster.base import clock
from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.decisions.record import Answer, answers, decide
from muster.review.item import Choice, Done, Item, Kind, Line, Tone, Urgency, section
from muster.review.marks import Mark


@dataclass(frozen=True, slots=True)
class ListedItem:
    source: str
    """The name of the module that listed it."""
    kind: Kind
    item: Item

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.item.id

    @property
    def waiting(self) -> bool:
        return self.item.urgency < Urgency.NONE and not self.item.mark


@dataclass(frozen=True, slots=True)
class Listing:
    entries: tuple[ListedItem, ...] = ()
    overview: tuple[Line, ...] = ()
    actions: tuple[Choice, ...] = ()
    empty: str = ""
    shown: str = ""
    """Under a filter: "7 of 212"."""


def load(home: Home, source: str, text: str = "") -> Listing:
    """The items of one kind, or those that fit the typed text."""
    kind: Kind = import_module(f"muster.review.{source}_items").KIND
    try:
        if text and kind.find:
            items, shown = kind.find(home, text)
        else:
            items, shown = [item for item in kind.items(home) if _fits(item, text)], ""
        put_off = _put_off(home, source) if any(item.can_wait for item in items) else set()
        return Listing(
            tuple(
                ListedItem(source, kind, _waitable(home, source, item, put_off)) for item in items
            ),
            tuple(kind.overview(home)) if kind.overview else (),
            tuple(kind.actions(home)) if kind.actions else (),
            kind.empty(home) if kind.empty and not items else "",
            shown,
        )
    except (MusterError, OSError) as error:
        return _broken(home, source, explain(error))


def _fits(item: Item, text: str) -> bool:
    return all(
        word in f"{item.title} {item.project}".casefold() for word in text.casefold().split()
    )


def _put_off(home: Home, source: str) -> set[str]:
    since = clock.midnight()
    return {a.item for a in answers(home, "tomorrow") if a.answer == source and a.at >= since}


def _waitable(home: Home, source: str, item: Item, put_off: set[str]) -> Item:
    if item.id in put_off:
        return replace(item, mark=Mark.PUT_OFF)
    if not item.can_wait or any(choice.key == "s" for choice in item.choices):
        return item
    later = partial(_until_tomorrow, home, source, item.id)
    choice = Choice("s", "Tomorrow", later, "Put it off until tomorrow.")
    return replace(item, choices=(*item.choices, choice))


def _until_tomorrow(home: Home, source: str, item: str) -> Done:
    decide(home, "Put an item off until tomorrow", Answer("tomorrow", item, source))
    return Done("Put off until tomorrow.", Mark.PUT_OFF)


def _broken(home: Home, source: str, error: MusterError) -> Listing:
    """A failure to look must never pass for having found nothing."""
    message = error.message.replace(str(home.user), "~")
    lines = [Line(f"✗ {message}", Tone.BAD), Line(error.hint)]
    details = [section(f"Could not look, {clock.when(clock.now())}", *lines)]
    item = Item(message, message, "What failed?", lambda: details, (), Urgency.ALARM)
    kind = Kind("broken", ("thing could not be read", "things could not be read"), "Mend", _none)
    return Listing((ListedItem(source, kind, item),))


def _none(home: Home) -> list[Item]:
    return []
