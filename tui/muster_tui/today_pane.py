"""Today: what needs the person, in order, and whether the machinery behind it is alive."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from muster.base import clock
from muster.base.text import one_line
from muster.review.agenda import Agenda, AgendaRow, Boards
from muster.review.item import Line, Section, Tone, Urgency, section
from muster_tui.bars import plain
from muster_tui.lines import Row, Rows, TextView
from muster_tui.queue import QueueRow
from muster_tui.queue_pane import details

FEWEST_ROWS, LEAST_PREVIEW, FULL_PREVIEW = 7, 7, 15
"""In lines. A long list scrolls, so that the preview keeps its room."""


class TodayPane(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.agenda = Agenda()
        self.boards = Boards()
        self.cursor = 0
        self.date, self.total = Static(id="date"), Static(id="total")
        self.rows = Rows(id="needs")
        self.message = TextView(id="message")
        self.numbers, self.running = TextView(id="numbers"), TextView(id="running")
        self.preview = TextView(id="preview")
        self.preview.titles = []

    def compose(self) -> ComposeResult:
        yield Horizontal(self.date, self.total, id="dateline")
        yield self.rows
        yield self.message
        yield self.preview
        yield Horizontal(self.numbers, self.running, id="boards")

    @property
    def group(self) -> AgendaRow | None:
        return self.agenda.groups[self.cursor] if self.agenda.groups else None

    @property
    def reader(self) -> TextView:
        return self.preview if self.group else self.message

    def move_to(self, index: int) -> None:
        self.cursor = max(min(index, len(self.agenda.groups) - 1), 0)

    def show(self, agenda: Agenda, boards: Boards, ending: Section, *, whole: bool) -> None:
        self.agenda = agenda
        self.move_to(self.cursor)
        today = clock.today()
        self.date.update(Content(f"{today:%a} {today.day} {today:%b} {one_line(boards.night)}"))
        self.total.update(Content(agenda.size if whole else "looking…"))
        self.set_class(self.group is None, "-empty")
        if boards != self.boards:
            self.boards = boards
            self.call_after_refresh(self._show_boards)
        if group := self.group:
            self._show_groups(agenda, group)
        else:
            self.preview.display = False
            self.message.border_title = plain(ending.heading)
            self.message.show([section("", "", *ending.lines)])

    def _show_groups(self, agenda: Agenda, group: AgendaRow) -> None:
        self.rows.border_title = "Needs you"
        # The preview needs a few lines to be of use; without them the list takes the space.
        boards = max(len(self.numbers.wrapped), len(self.running.wrapped), 5) + 2
        room = self.app.size.height - self.styles.gutter.height - boards - 6
        listed = min(len(agenda.groups), max(room - FULL_PREVIEW, FEWEST_ROWS))
        self.preview.display = room - listed >= LEAST_PREVIEW
        self.rows.styles.height = listed + 2 if self.preview.display else "1fr"
        width = self.app.size.width - self.styles.gutter.width - 6
        self.rows.show(_rows(agenda.groups, width), self.cursor)
        self.preview.border_title = plain(group.entries[0].item.question)
        self.call_after_refresh(self._show_rest)

    def _show_rest(self) -> None:
        below = len(self.rows.rows) - self.rows.scroll_offset.y - self.rows.size.height
        notes = [f"↓ {below} more"] if below > 0 else []
        notes += [f"{self.agenda.later:,} can wait for another day"] if self.agenda.later else []
        self.rows.border_subtitle = " · ".join(notes)
        if (group := self.group) and self.preview.display:
            self.preview.show(details(QueueRow(group.entries[0], "")), start=None)

    def _show_boards(self) -> None:
        for box, board in (
            (self.numbers, self.boards.numbers),
            (self.running, self.boards.running),
        ):
            box.border_title = plain(board.heading)
            box.show([section("", *board.lines)])

    def on_text_view_wrapped(self) -> None:
        self.reader.border_subtitle = "J K: scroll" if self.reader.overflows else ""
        tallest = max(len(self.numbers.wrapped), len(self.running.wrapped))
        self.query_one("#boards").styles.height = tallest + 2 if tallest else 0


def _rows(groups: Sequence[AgendaRow], width: int) -> list[Row]:
    headline = max(cell_len(group.headline) for group in groups) + 2
    verb = max(cell_len(group.kind.verb) for group in groups) + 2 if width >= 90 else 0
    room = max(width - 5 - headline - verb, 0)
    rows: list[Row] = []
    for group in groups:
        sample = one_line(group.entries[0].item.title)
        if cell_len(sample) > room > 0:
            sample = set_cell_size(sample, room - 1) + "…"
        alarm = group.urgency is Urgency.ALARM
        rows.append(
            [
                Line(
                    f"{'!' if alarm else ' '}{len(group.entries):>3} ",
                    Tone.BAD if alarm else Tone.WARN,
                ),
                Line(set_cell_size(group.headline, headline), Tone.BAD if alarm else Tone.PLAIN),
                Line(set_cell_size(sample, room), Tone.QUIET),
                Line(group.kind.verb.rjust(verb) if verb else ""),
            ]
        )
    return rows
