"""The dialogs that read or choose: Show, Pick and the confirm stop."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from muster.base.errors import MusterError, explain
from muster.base.text import one_line, printable
from muster.review.item import Confirm, Line, Option, Pick, Show, Step
from muster_tui.bars import Key, Keys, plain
from muster_tui.keys import HELP
from muster_tui.lines import Rows, TextView

Follow = Callable[[Step, str], None]
"""Takes the next step, and the key that led to it."""


class Dialog(ModalScreen[None]):
    """Dialogs stack, so Esc returns to the one before with what was typed there."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "back")]

    def __init__(self, title: str, follow: Follow) -> None:
        super().__init__()
        self.follow = follow
        self.reader = TextView()
        self.error = Static(classes="error")
        self.frame = Vertical(classes="dialog")
        self.frame.border_title = plain(title)
        self.reader.titles = [title]
        self._tallest = 0
        self.drawn = False

    def content(self) -> ComposeResult:
        yield self.reader

    def keys(self) -> Sequence[Key]:
        return []

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.content()
            yield self.error
            yield Keys(self.keys(), [("esc", "Back")])

    def on_mount(self) -> None:
        self.call_after_refresh(setattr, self, "drawn", True)

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()

    def attempt(self, run: Callable[[], Step], key: str) -> None:
        if not (self.drawn and self.is_active):  # typed ahead, so not an answer to this dialog
            return
        self.complain(None)
        try:
            step = run()
        except (MusterError, OSError) as error:
            self.complain(explain(error))
        else:
            self.follow(step, key)

    def complain(self, error: MusterError | None) -> None:
        self.error.update(Content(printable(f"✗ {error}")))
        self.error.display = error is not None
        self.call_after_refresh(self.fit)

    def scroll_with(self, key: str) -> None:
        if key in ("j", "k", "down", "up"):
            step = 1 if key in ("j", "down") else -1
            self.reader.scroll_relative(y=step, animate=False, immediate=True)
        elif key in ("J", "K", "pagedown", "pageup", "space"):
            self.reader.page(-1 if key in ("K", "pageup") else 1)
        elif key in ("g", "G", "home", "end"):
            end = self.reader.max_scroll_y if key in ("G", "end") else 0
            self.reader.scroll_to(y=end, animate=False, immediate=True)
        elif key == "q":
            self.action_back()

    def on_text_view_wrapped(self) -> None:
        self.frame.border_subtitle = "PgDn: more" if self.reader.overflows else ""
        self.fit()

    def lines_needed(self) -> int:
        return self.reader.length

    def fit(self) -> None:
        """As tall as its content. It never shrinks, so that it keeps still under the person."""
        edges = self.frame.styles.gutter.height + 2  # a blank line, and the keys
        self._tallest = max(self._tallest, self.lines_needed() + self.error.size.height + edges)
        self.frame.styles.height = self._tallest


class ShowDialog(Dialog):
    def __init__(self, step: Show, follow: Follow) -> None:
        super().__init__(step.title, follow)
        self.reader.sections, self.reader.start = step.sections, step.start
        if step.title.startswith(HELP):  # it lists every term itself
            self.reader.titles = None

    def on_key(self, event: events.Key) -> None:
        self.scroll_with(event.key)


class ConfirmDialog(Dialog):
    def __init__(self, step: Confirm, follow: Follow, opened_with: str) -> None:
        super().__init__(step.title, follow)
        self.step = step
        self.reader.sections, self.reader.start = step.sections, 0
        # Never the key that opened it, so that a held key cannot confirm.
        self.accept_key = "y" if opened_with == "enter" else "enter"

    def keys(self) -> Sequence[Key]:
        return [(self.accept_key, self.step.verb)]

    def on_key(self, event: events.Key) -> None:
        if event.key == self.accept_key:
            self.attempt(self.step.accept, event.key)
        self.scroll_with(event.key)


class PickDialog(Dialog):
    """With a way to find more options, letters are typed, and only the arrows move."""

    def __init__(self, step: Pick, follow: Follow) -> None:
        super().__init__(step.title, follow)
        self.step = step
        self.options: Sequence[Option] = step.options
        self.typed, self.prompt = "", Static()
        self.rows = Rows(id="options")
        self.rows.styles.height = (7 if step.find else min(len(step.options), 9)) + 1

    def content(self) -> ComposeResult:
        if self.step.find:
            yield self.prompt
        yield self.rows
        yield self.reader

    def keys(self) -> Sequence[Key]:
        moves = [("↓", "Down"), ("↑", "Up")] * (bool(self.step.find) or len(self.step.options) > 1)
        return [("enter", "Choose"), *moves]

    def lines_needed(self) -> int:
        return self.rows.outer_size.height + bool(self.step.find) + self.reader.length

    def on_mount(self) -> None:
        self.retype("")

    def retype(self, typed: str) -> None:
        find, self.typed = self.step.find, typed
        self.options = find(typed) if find and typed.strip() else self.step.options
        hint = "" if typed else "Type to find another, or to name a new one"
        self.prompt.update(Content.assemble(f" > {typed}▏", (hint, "dim")))
        self.move_to(0)

    def move_to(self, index: int) -> None:
        options = self.options
        index = max(min(index, len(options) - 1), 0)
        self.rows.show([[Line(option.label)] for option in options], index)
        self.reader.show([*self.step.sections, *(options[index].detail if options else ())])

    def choose(self) -> None:
        if self.options:
            self.attempt(self.options[self.rows.cursor].run, "enter")

    def on_paste(self, event: events.Paste) -> None:
        if self.step.find:
            self.retype(self.typed + one_line(event.text))

    def on_key(self, event: events.Key) -> None:
        if self.step.find and event.is_printable:
            event.stop()
            event.prevent_default()
            self.retype(self.typed + (event.character or ""))
        elif self.step.find and event.key in ("backspace", "ctrl+u"):
            self.retype(self.typed[:-1] if event.key == "backspace" else "")
        elif event.key in ("j", "down", "k", "up"):
            self.move_to(self.rows.cursor + (1 if event.key in ("j", "down") else -1))
        elif event.key == "enter":
            self.choose()
        else:
            self.scroll_with(event.key)

    def on_rows_clicked(self, clicked: Rows.Clicked) -> None:
        self.move_to(clicked.index)
        if clicked.twice:
            self.choose()
