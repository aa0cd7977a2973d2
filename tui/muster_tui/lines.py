"""The two widgets that draw the core's text: a reader and a list of rows.

Everything from a log or a note passes through `styled`, so it is never markup and never
reaches the terminal as a control sequence. Only the visible lines are drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from muster.base.text import defused
from muster.review.item import Line, Section, Tone

Row = Sequence[Line]
"""The cells of one row, side by side."""


class Lines(ScrollView, can_focus=False):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"lines--{name}" for name in (*Tone, "heading", "mark", "cursor")
    }

    def look(self, name: str) -> Style:
        """A style without its background, which belongs to the line."""
        style = self.get_component_rich_style(f"lines--{name}")
        return style.without_color + Style(color=style.color)

    def styled(self, line: Line) -> Text:
        text = Text(defused(line.text).replace("\t", " "), self.look(line.tone), end="")
        for start, end in line.marks:
            text.stylize(self.look("mark"), start, end)
        return text

    def strip(self, text: Text, background: Style) -> Strip:
        width = self.scrollable_content_region.width
        text = Text.assemble(text, style=background, end="")
        text.truncate(width, overflow="ellipsis", pad=True)
        return Strip(text.render(self.app.console)).apply_style(background).crop(0, width)


class Reader(Lines):
    """Sections of wrapped text."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.sections: Sequence[Section] = ()
        self.start: int | None = None
        self.wrapped: list[Text] = []
        self._wrapped_at = 0

    def show(self, sections: Sequence[Section], start: int | None = 0) -> None:
        """Scroll to the section `start`, or with None just far enough to show every match."""
        self.sections, self.start = sections, start
        self._wrap()

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._wrapped_at:
            self._wrap()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.call_later(self._wrap, False)

    def _wrap(self, scroll: bool = True) -> None:
        self._wrapped_at = width = self.scrollable_content_region.width
        if width < 4:
            return
        self.wrapped, tops, matches = [], [], []
        for section in self.sections:
            if self.wrapped:
                self.wrapped.append(Text())
            tops.append(len(self.wrapped))
            if section.heading:
                heading = self.styled(Line(" ".join(section.heading.split())))
                self.wrapped.append(Text(heading.plain, self.look("heading")))
            for line in section.lines:
                for part in self._parts(line, "  " if section.heading else "", width):
                    if line.marks and any(s.style == self.look("mark") for s in part.spans):
                        matches.append(len(self.wrapped))
                    self.wrapped.append(part)
        height, self.virtual_size = len(self.wrapped), Size(width, len(self.wrapped))
        if self.start is not None:
            top = tops[self.start] if self.start < len(tops) else 0
        else:
            top = min(matches[0], matches[-1] + 2 - self.size.height) if matches else 0
        if scroll:
            self.scroll_to(y=max(top, 0), animate=False, immediate=True, force=True)
        self.refresh(layout=self.styles.height is not None and self.styles.height.is_auto)
        self.post_message(self.Wrapped(height > self.size.height))

    def _parts(self, line: Line, indent: str, width: int) -> list[Text]:
        text = self.styled(line)
        parts = text.split(allow_blank=True)
        if not line.clip:
            parts = text.wrap(self.app.console, width - len(indent))
        return [Text.assemble(indent, part) for part in parts]

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        return self.strip(self.wrapped[y] if y < len(self.wrapped) else Text(), self.rich_style)

    def page(self, direction: int) -> None:
        step = direction * max(self.size.height // 2, 1)
        self.scroll_relative(y=step, animate=False, immediate=True)

    @dataclass
    class Wrapped(Message):
        overflows: bool


class Rows(Lines):
    """A list with a cursor. It only draws: whoever owns the rows moves the cursor."""

    @dataclass
    class Clicked(Message):
        index: int
        twice: bool

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.rows: Sequence[Row] = ()
        self.cursor = 0

    def show(self, rows: Sequence[Row], cursor: int) -> None:
        self.rows, self.cursor = rows, cursor
        self.virtual_size = Size(0, len(rows))
        self.on_resize()
        self.refresh()

    def on_resize(self) -> None:
        near = Region(0, max(self.cursor - 1, 0), 1, min(3, self.size.height))
        self.scroll_to_region(near, animate=False, immediate=True, force=True)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        if y >= len(self.rows):
            return self.strip(Text(), self.rich_style)
        cells = [self.styled(replace(c, text=c.text.replace("\n", " "))) for c in self.rows[y]]
        if y != self.cursor:
            return self.strip(Text.assemble("  ", *cells), self.rich_style)
        highlight = self.get_component_rich_style("lines--cursor")
        return self.strip(Text.assemble("▶ ", *cells), highlight)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := offset.y + self.scroll_offset.y) < len(self.rows):
            self.post_message(self.Clicked(index, event.chain > 1))
