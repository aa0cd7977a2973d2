"""The one interface between what needs a person and whatever shows it.

A kind of item is a module that fills in `Kind`. It describes text and dialogs as values, and the
app draws them all alike. Every string here is plain text, never markup.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import TypeAlias

from muster.base.change import Change
from muster.base.document import diff_of
from muster.base.home import Home
from muster.review.marks import Mark


class Tone(StrEnum):
    """Colour is never the only signal: say it in a word or a `Mark` too."""

    PLAIN = "plain"
    QUIET = "quiet"
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    """May hold newlines, and is wrapped to fit."""
    tone: Tone = Tone.PLAIN
    marks: tuple[tuple[int, int], ...] = ()
    """Stretches of the text to underline."""
    clip: bool = False
    """Cut at the edge instead of wrapping: for table rows and commands."""


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    lines: tuple[Line, ...]
    beside: bool = False
    """The heading, of up to five letters, stands left of the first line and saves a row."""


def section(heading: str, *lines: str | Line) -> Section:
    return Section(heading, tuple(Line(x) if isinstance(x, str) else x for x in lines))


def labelled(label: str, *lines: Line) -> Section:
    return Section(label, lines, beside=True)


def diff_section(home: Home, change: Change) -> Section:
    tones = {"+": Tone.GOOD, "-": Tone.BAD}
    shown = (re.sub(r"^@@ -\S+ \+(\d+).*", r"from line \1:", line) for line in diff_of(change))
    lines = [Line(line, tones.get(line[:1], Tone.QUIET)) for line in shown]
    return section(home.short(change.path), *lines)


Values: TypeAlias = Mapping[str, str]
Step: TypeAlias = "Done | Form | Pick | Confirm | Show | Edit | Wait"
"""What follows a key. A callback that raises MusterError leaves its dialog open with the error."""


@dataclass(frozen=True, slots=True)
class Done:
    """Saved. The message goes to the status line."""

    message: str
    mark: str = Mark.GOOD
    """Stays beside the row, and the cursor advances. Empty when the item is still open."""
    offer: "Choice | None" = None
    """One more key about what was just saved. It lasts until the next decision."""


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    value: str = ""
    hint: str = ""
    multiline: bool = False
    options: tuple[str, ...] = ()
    """When given, the value is one of these."""


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    fields: tuple[Field, ...]
    submit: Callable[[Values], Step]
    aside: Callable[[Values], Sequence[Section]] | None = None
    """Shown beside the fields, and refreshed as the person types."""
    fill: tuple[str, Callable[[Values], Values]] | None = None
    """A label and a slow way to fill the fields, such as asking the model."""


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    run: Callable[[], Step]
    detail: tuple[Section, ...] = ()


@dataclass(frozen=True, slots=True)
class Pick:
    title: str
    options: tuple[Option, ...]
    sections: tuple[Section, ...] = ()
    find: Callable[[str], Sequence[Option]] | None = None
    """Lets the person type: the options for what has been typed so far."""


@dataclass(frozen=True, slots=True)
class Confirm:
    """The confirm stop: exactly what will change, then a second, different key."""

    title: str
    sections: tuple[Section, ...]
    accept: Callable[[], Step]
    verb: str = "Confirm"


@dataclass(frozen=True, slots=True)
class Show:
    title: str
    sections: tuple[Section, ...]
    start: int = 0
    """The section to scroll to."""


@dataclass(frozen=True, slots=True)
class Edit:
    """Open a file in the person's editor."""

    path: Path
    line: int = 1


@dataclass(frozen=True, slots=True)
class Wait:
    """Slow work, such as asking the model. The person can go on with the review meanwhile."""

    message: str
    run: Callable[[], Done]


@dataclass(frozen=True, slots=True)
class Choice:
    key: str
    """One letter. The app keeps g, G, j, J, k, K, q, u and U for itself."""
    label: str
    """A word or two, for the footer."""
    run: Callable[[], Step]
    meaning: str = ""
    """A sentence, for help and the palette."""


class Urgency(IntEnum):
    ALARM = 0
    """Something is broken or may be lost."""
    HIGH = 1
    NORMAL = 2
    LOW = 3
    OPTIONAL = 4
    """Asked in its pane, and never on Today."""
    NONE = 5
    """Listed in its pane, but asks for nothing and stays off Today."""


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    """Stable. Use it as the `item` of the decision's first answer, so undo can return here."""
    title: str
    """One line, for the queue and Today."""
    question: str
    """The title of the detail: what the person is being asked."""
    detail: Callable[[], Sequence[Section]]
    choices: tuple[Choice, ...] = ()
    urgency: Urgency = Urgency.NORMAL
    mark: str = ""
    """A `Mark` beside the row, for an item that is already settled."""
    project: str = ""
    can_wait: bool = False
    """Offer `s`, which puts the item off until tomorrow."""


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    headline: tuple[str, str]
    """After a count on Today, singular and plural: "Now block is stale"."""
    verb: str
    """What Today says there is to do: "Update"."""
    items: Callable[[Home], Sequence[Item]]
    """Most important first. Runs at every start, so leave the costly work to `detail`."""
    seconds: int = 12
    """How long one takes a person."""
    overview: Callable[[Home], Sequence[Line]] | None = None
    """Up to four lines above the pane's queue."""
    actions: Callable[[Home], Sequence[Choice]] | None = None
    """Keys that need no item, such as writing a new clause."""
    empty: Callable[[Home], str] | None = None
    """What an empty pane says: that all is done, or what to set up and how."""
    find: Callable[[Home, str], tuple[Sequence[Item], str]] | None = None
    """For a kind with more items than it lists: those that fit typed text, and "7 of 212"."""
