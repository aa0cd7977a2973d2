"""The two widgets that draw the core's text: a reader and a list of rows.

Everything from a log or a note passes through `styled`, so it is never markup and never
reaches the terminal as a control sequence. Only the visible lines are drawn.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from muster.base.text import defused
from muster.review.glossary import footnotes
from muster.review.item import Line, Section, Tone

Row = Sequence[Line]
"""The cells of one row, side by side."""

_GUTTER = 7
# A bullet, glyph or first column, which the rest of a wrapped line hangs from.
_LEAD = re.compile(
    r"[+-]? *(?:[-*✓✗!?~·+│] |\d+\. |(?:\S+(?: \S+){0,2} {2,}){1,2}|(?:Failed|Worked): )?"
)
# What is coloured in a line that has no colour of its own.
_COLOURED = {"good": "^✓", "bad": "^✗", "warn": "^!", "code": "`[^`\\n]+`", "chart": "[▁-█]+"}


class Lines(ScrollView, can_focus=False):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"lines--{name}" for name in (*Tone, "heading", "mark", "cursor", "code", "chart")
    }

    def look(self, name: str) -> Style:
        """A style without its background, which belongs to the line."""
        style = self.get_component_rich_style(f"lines--{name}")
        return style.without_color + Style(color=style.color)

    def styled(self, line: Line) -> Text:
        text = Text(defused(line.text).replace("\t", " "), self.look(line.tone), end="")
        for name, pattern in _COLOURED.items() if line.tone is Tone.PLAIN else ():
            text.highlight_regex(pattern, self.look(name))
        for start, end in line.marks:
            text.stylize(self.look("mark"), start, end)
        return text

    def strip(self, text: Text, background: Style) -> Strip:
        width = self.scrollable_content_region.width
        text = Text.assemble(text, style=background, end="")
        text.truncate(width, overflow="ellipsis", pad=True)
        return Strip(text.render(self.app.console)).apply_style(background).crop(0, width)


class TextView(Lines):
    """Sections of wrapped text."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.sections: Sequence[Section] = ()
        self.start: int | None = None
        self.titles: Sequence[str] | None = None
        """What stands around the text. When given, terms in either are explained at the foot."""
        self.wrapped: list[Text] = []
        self.length = 0
        """Of the text and its footnotes, without the space between them."""
        self._wrapped_at = Size()

    def show(self, sections: Sequence[Section], start: int | None = 0) -> None:
        """Scroll to the section `start`, or with None just far enough to show the matches."""
        self.sections, self.start = sections, start
        self._wrap()

    def on_resize(self) -> None:
        if self.size != self._wrapped_at:
            self._wrap()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.call_later(self._wrap, False)

    def _wrap(self, scroll: bool = True) -> None:
        scroll = scroll or self.size != self._wrapped_at
        self._wrapped_at, width = self.size, self.size.width
        if width < 20:
            return
        self.wrapped, tops = [], []
        matches: list[tuple[int, int]] = []  # each marked line's section top, and its own end
        caption = False
        for section in self.sections:
            if self.wrapped and not (section.beside and caption):
                self.wrapped.append(Text())
            caption = not section.heading  # the line that places an exchange belongs to it
            tops.append(len(self.wrapped))
            heading = Text(self.styled(Line(" ".join(section.heading.split()))).plain)
            heading.stylize(self.look("heading"))
            if heading and not section.beside:
                self.wrapped += heading.wrap(self.app.console, width)
            indent = " " * (_GUTTER if section.beside else 2 if heading else 0)
            for line in section.lines:
                self.wrapped += self._parts(line, indent, width)
                if line.marks:
                    matches.append((tops[-1], len(self.wrapped)))
            if section.beside and section.lines:
                self.wrapped[tops[-1]] = heading + self.wrapped[tops[-1]][len(heading) :]
        body, notes = len(self.wrapped), self._footnotes(width)
        self.length = body + len(notes)
        grows = self.styles.height is not None and self.styles.height.is_auto
        gap = self.size.height - self.length if notes and not grows else 0
        self.wrapped += [Text()] * gap + notes
        self.virtual_size = Size(width, len(self.wrapped))
        if scroll:
            # Not scroll_to, which would clamp to the old size until the next layout.
            top = min(self._top(tops, matches), max(body - self.size.height, 0))
            self.set_scroll(None, top)
            self.scroll_target_y = top
        self.refresh(layout=grows)
        self.post_message(self.Wrapped())

    def _footnotes(self, width: int) -> list[Text]:
        notes = [] if self.titles is None else footnotes(self.sections, self.titles)
        rule = [Line("╌" * width, Tone.QUIET)] if notes else []
        return [part for line in rule + notes for part in self._parts(line, "", width)]

    def _top(self, tops: list[int], matches: list[tuple[int, int]]) -> int:
        if self.start is not None:
            return tops[self.start] if self.start < len(tops) else 0
        if not matches:
            return 0
        # The first two are a claim and the reply to it.
        top = max(min(matches[0][0], matches[:2][-1][1] - self.size.height), 0)
        return top + (not self.wrapped[top])

    def _parts(self, line: Line, indent: str, width: int) -> Iterator[Text]:
        for part in self.styled(line).split(allow_blank=True):
            if line.clip or part.cell_len + len(indent) <= width:
                yield Text.assemble(indent, part)
                continue
            lead = _LEAD.match(part.plain)
            hang = lead.end() if lead and lead.end() < width // 2.5 else 0
            rows = part[hang:].wrap(self.app.console, width - len(indent) - hang)
            for number, row in enumerate(rows):
                yield Text.assemble(indent, " " * hang if number else part[:hang], row)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        return self.strip(self.wrapped[y] if y < len(self.wrapped) else Text(), self.rich_style)

    def page(self, direction: int) -> None:
        step = direction * max(self.size.height // 2, 1)
        self.scroll_relative(y=step, animate=False, immediate=True)

    @property
    def overflows(self) -> bool:
        return len(self.wrapped) > self.size.height

    class Wrapped(Message):
        pass


class Rows(Lines):
    """A list with a cursor. It only draws: whoever owns the rows moves the cursor."""

    @dataclass
    class Clicked(Message):
        index: int
        twice: bool

    def __init__(self, *, id: str | None = None, folds: bool = False) -> None:
        super().__init__(id=id)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self.folds = folds
        """Whether a long row takes a second line, which hangs from its first cell."""
        self._lines: list[tuple[int, bool]] = []  # each line's row, and whether it is the second

    def show(self, rows: Sequence[Row], cursor: int) -> None:
        self.rows, self.cursor = rows, cursor
        self.on_resize()
        self.refresh()

    def on_resize(self) -> None:
        self._lines, top = [], 0
        for index, row in enumerate(self.rows):
            top = len(self._lines) if index <= self.cursor else top
            self._lines += [(index, False), (index, True)][: 1 + self._is_folded(row)]
        self.virtual_size = Size(0, len(self._lines))
        near = Region(0, max(top - 1, 0), 1, min(3 + self.folds, self.size.height))
        self.scroll_to_region(near, animate=False, immediate=True, force=True)

    def _is_folded(self, row: Row) -> bool:
        return self.folds and sum(cell_len(cell.text) for cell in row) + 2 > self.size.width >= 20

    def _cell(self, cell: Line, *, lit: bool) -> Text:
        tone = Tone.PLAIN if lit and cell.tone is Tone.QUIET else cell.tone
        return self.styled(replace(cell, text=cell.text.replace("\n", " "), tone=tone))

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        if y >= len(self._lines):
            return self.strip(Text(), self.rich_style)
        index, second = self._lines[y]
        cells = [self._cell(cell, lit=index == self.cursor) for cell in self.rows[index]]
        if self._is_folded(self.rows[index]):
            hang, rest = cells[0].cell_len, Text.assemble(*cells[1:])
            cut = len(rest.wrap(self.app.console, self.size.width - 2 - hang)[0])
            cut += rest.plain.startswith(" ", cut)
            cells = [Text(" " * hang), rest[cut:]] if second else [cells[0], rest[:cut]]
            cells[-1].rstrip()
        if index != self.cursor:
            return self.strip(Text.assemble("  ", *cells), self.rich_style)
        highlight = self.get_component_rich_style("lines--cursor")
        return self.strip(Text.assemble("  " if second else "▶ ", *cells), highlight)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (y := offset.y + self.scroll_offset.y) < len(self._lines):
            self.post_message(self.Clicked(self._lines[y][0], event.chain > 1))
