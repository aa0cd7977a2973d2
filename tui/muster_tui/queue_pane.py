"""The one widget behind every pane but Today: an overview, a queue, and the item in question."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from muster.base.errors import MusterError
from muster.review.item import Line, Section, Tone, Urgency, section
from muster.review.marks import Mark
from muster_tui.bars import plain
from muster_tui.lines import Row, Rows, TextView
from muster_tui.queue import Queue, QueueRow

MARK_TONES: dict[str, Tone] = {Mark.GOOD: Tone.GOOD, Mark.BAD: Tone.BAD, Mark.CARE: Tone.WARN}


class QueuePane(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.overview = TextView(id="overview")
        self.rows = Rows(id="queue", folds=True)
        self.reader = TextView(id="detail")
        self._showing: Sequence[Section] = ()

    def compose(self) -> ComposeResult:
        yield self.overview
        yield Horizontal(self.rows, self.reader)

    def show(self, queue: Queue, overview: Sequence[Line], note: str, ending: Section) -> None:
        """`note` goes under the list, and `ending` stands in when there is no item to show."""
        self.overview.display = bool(overview)
        if self.overview.sections != [section("", *overview)]:
            self.overview.show([section("", *overview)])
        self.set_class(not queue.places, "-empty")
        if not queue.places:
            self.remove_class("-list")
        asks = any(place.entry.waiting for place in queue.places)
        self.rows.border_title = "Queue" if asks else "List"
        self.rows.border_subtitle = plain(note)
        self.rows.show([_row(place, asks) for place in queue.places], queue.cursor)
        if place := queue.current:
            position = f"{place.mark} {queue.cursor + 1}/{len(queue.places)} ·"
            self.reader.border_title = plain(f"{position}  {place.entry.item.question}")
            sections = details(place)
            self.reader.titles = [place.entry.item.question, *(line.text for line in overview)]
        else:
            self.reader.border_title = plain(ending.heading)
            sections, self.reader.titles = [section("", *ending.lines)], []
        if sections != self._showing:  # a refresh must not lose the person's scroll position
            self._showing = sections
            self.reader.show(sections, start=None)

    def on_text_view_wrapped(self) -> None:
        hints = ["tab: the list"] if self.rows.rows and not self.rows.display else []
        hints += ["J K: scroll"] if self.reader.overflows else []
        self.reader.border_subtitle = " · ".join(hints)


def details(place: QueueRow) -> Sequence[Section]:
    if place.gone:
        return [
            section("", place.entry.item.title, "", Line("Decided. Press u to undo.", Tone.QUIET))
        ]
    try:
        return place.entry.item.detail()
    except (MusterError, OSError) as error:
        return [section("Could not look", Line(f"✗ {error}", Tone.BAD))]


def _row(place: QueueRow, any_asks: bool) -> Row:
    """What asks for nothing steps back, where something else does ask."""
    item = place.entry.item
    asks = place.entry.waiting and not place.mark
    mark = place.mark or (Mark.CARE if item.urgency is Urgency.ALARM else "○" if asks else "·")
    title = Line(item.title, Tone.PLAIN if asks or not (any_asks or place.mark) else Tone.QUIET)
    return Line(f"{mark} ", MARK_TONES.get(mark, Tone.WARN if asks else Tone.QUIET)), title
