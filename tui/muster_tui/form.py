"""The dialog for typing: fields, and beside them what the core makes of the draft so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Label, Select, TextArea

from muster.base.errors import MusterError
from muster.base.text import one_line, printable
from muster.review.item import Field, Form, Line, Section, Tone, Values, section
from muster_tui.bars import Key, plain
from muster_tui.dialogs import Dialog, Follow

TYPING_PAUSE = 0.2


class TextBox(TextArea):
    """With the keys of an ordinary text box. An arrow past the first or last line leaves it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+a,super+a", "select_all"),
        Binding("ctrl+delete,alt+d", "delete_word_right"),
        Binding("alt+left,alt+b", "cursor_word_left"),
        Binding("alt+right,alt+f", "cursor_word_right"),
    ]

    def action_cursor_up(self, select: bool = False) -> None:
        at_the_top = self.navigator.is_first_wrapped_line(self.cursor_location)
        if at_the_top and not select and self.screen.focus_chain[0] is not self:
            self.screen.focus_previous()
        else:
            super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if self.navigator.is_last_wrapped_line(self.cursor_location) and not select:
            fields = self.screen.query("TextArea, Select")
            if fields.last() is not self:
                self.screen.focus_next()
                return
        super().action_cursor_down(select)


class WrappingInput(TextBox):
    """Wraps like a paragraph, so that a long value is all in view, but Enter submits."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.submit('enter')", priority=True),
        # Of the whole value: it is one line, however it wraps.
        Binding("home", "to_end(False)"),
        Binding("end,ctrl+e", "to_end(True)"),
    ]

    def action_to_end(self, last: bool) -> None:
        self.move_cursor(self.document.end if last else (0, 0))

    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(printable(event.text).splitlines())


class Dropdown(Select[str]):
    """Enter submits here as in every other field; space or ↓ opens the list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.submit('enter')"),
        Binding("up", "app.focus_previous"),
    ]


@dataclass
class AsideMade(Message):
    values: Values
    sections: Sequence[Section]


@dataclass
class Filled(Message):
    result: Values | MusterError


class FormDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "submit('ctrl+s')", priority=True),
        Binding("ctrl+g", "fill", priority=True),
        Binding("pagedown", "page(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
    ]
    AUTO_FOCUS = "TextArea, Select"

    def __init__(self, step: Form, follow: Follow) -> None:
        super().__init__(step.title, follow)
        self.step = step
        self.inputs = {field.name: _input(field) for field in step.fields}
        self.fields = VerticalScroll(id="fields", can_focus=False)
        self.reader.titles = [step.title, *(field.label for field in step.fields)]
        self._pause: Timer | None = None

    def content(self) -> ComposeResult:
        with Container(id="form", classes="-aside" if self.step.aside else ""):
            with self.fields:
                for field in self.step.fields:
                    hint = (f"  {one_line(field.hint)}", "not bold $foreground 62%")
                    yield Label(Content.assemble(plain(field.label), hint))
                    yield self.inputs[field.name]
            yield self.reader

    def keys(self) -> Sequence[Key]:
        paragraphs = any(field.multiline for field in self.step.fields)
        keys = [("ctrl+s" if paragraphs else "enter", "Continue")]
        keys += [("tab", "Next field")] if len(self.inputs) > 1 else []
        keys += [("↓", "Choices")] if any(field.options for field in self.step.fields) else []
        return keys + ([("ctrl+g", self.step.fill[0])] if self.step.fill else [])

    def lines_needed(self) -> int:
        fields = sum(one.virtual_region_with_margin.height for one in self.fields.children)
        side_by_side = self.has_class("-wide")
        return max(fields, self.reader.length) if side_by_side else fields + self.reader.length + 1

    @property
    def values(self) -> Values:
        return {
            name: widget.text if isinstance(widget, TextArea) else str(widget.value)
            for name, widget in self.inputs.items()
        }

    def on_mount(self) -> None:
        self.call_after_refresh(lambda: self.make_aside(self.values))
        # Focus arrives before the fields have their heights, and scrolls the first one away.
        self.call_after_refresh(self.fields.scroll_home, animate=False)

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter" and self.focused is None:
            self.action_submit("enter")

    @on(TextArea.Changed)
    @on(Select.Changed)
    def typed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(TYPING_PAUSE, lambda: self.make_aside(self.values))

    @work(thread=True, group="aside")
    def make_aside(self, values: Values) -> None:
        try:
            sections = self.step.aside(values) if self.step.aside else ()
        except MusterError as error:
            sections = [section("", Line(str(error), Tone.WARN))]
        self.post_message(AsideMade(values, sections))

    def on_aside_made(self, made: AsideMade) -> None:
        if made.values == self.values:  # a superseded one can finish last
            self.reader.show(made.sections)

    def action_page(self, direction: int) -> None:
        self.reader.page(direction)

    def action_submit(self, key: str) -> None:
        self.attempt(lambda: self.step.submit(self.values), key)

    def action_fill(self) -> None:
        if self.step.fill and not self.fields.loading:
            self.fields.loading = True
            self.fill(self.values)

    @work(thread=True, group="fill")
    def fill(self, values: Values) -> None:
        try:
            self.post_message(Filled(self.step.fill[1](values) if self.step.fill else values))
        except MusterError as error:
            self.post_message(Filled(error))

    def on_filled(self, filled: Filled) -> None:
        self.fields.loading = False
        self.call_after_refresh(next(iter(self.inputs.values())).focus)
        if isinstance(filled.result, MusterError):
            self.complain(filled.result)
            return
        for name, value in filled.result.items():
            if isinstance(widget := self.inputs.get(name), TextArea):
                # Replaced, not reloaded, so that ctrl+z brings the person's own words back.
                widget.replace(printable(value), (0, 0), widget.document.end)


def _input(field: Field) -> TextArea | Select[str]:
    if field.options:
        options = [(plain(option), option) for option in field.options]
        value = field.value if field.value in field.options else field.options[0]
        return Dropdown(options, value=value, allow_blank=False, compact=True)
    kind = TextBox if field.multiline else WrappingInput
    area = kind(printable(field.value), compact=True, highlight_cursor_line=False)
    area.cursor_location = area.document.end
    return area
