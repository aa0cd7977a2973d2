"""The one-line bars: tabs on top, keys at the bottom. A click on either presses its key."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.widget import Widget

from muster.base.text import one_line

Key = tuple[str, str]
"""What to press, and what it does."""

_PRESSED = {"esc": "escape", "?": "question_mark", "/": "slash", "↓": "down", "↑": "up"}


def plain(text: str) -> Content:
    """For titles and labels, where Textual would read a string as markup."""
    return Content(one_line(text, 400))


class ClickableLine(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._targets: list[tuple[int, str]] = []

    def line(self, left: list[tuple[Content, str]], right: list[tuple[Content, str]]) -> Content:
        """What is on the right always stays; the left loses its last parts when space is short."""
        while left and sum(part.cell_length for part, _ in left + right) > self.size.width:
            left = left[:-1]
        gap = self.size.width - sum(part.cell_length for part, _ in left + right)
        self._targets, end = [], 0
        parts = [*left, (Content(" " * gap), ""), *right]
        for part, key in parts:
            end += part.cell_length
            self._targets.append((end, key))
        return Content("").join(part for part, _ in parts)

    def on_resize(self) -> None:
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if key := next((key for end, key in self._targets if event.x < end), ""):
            typed = key if len(key) == 1 and key.isascii() else None
            self.app.post_message(events.Key(_PRESSED.get(key, key), typed))


class Tabs(ClickableLine):
    def __init__(self) -> None:
        super().__init__()
        self.tabs: Sequence[tuple[str, int]] = ()
        self.current = ""
        self.brand = "muster"

    def show(self, tabs: Sequence[tuple[str, int]], current: str) -> None:
        self.tabs, self.current = tabs, current
        self.refresh()

    def render(self) -> Content:
        left = []
        for number, (name, waiting) in enumerate(self.tabs, start=1):
            here = name == self.current
            tab = Content.assemble(
                "[" if here else " ",
                (f"{number} ", "" if here else "$foreground 62%"),
                name,
                (f"·{waiting}" if waiting else "", "" if here else "$text-accent"),
                "]" if here else " ",
            )
            lit = tab.stylize("bold $text-primary on $primary 25%")
            left.append((lit if here else tab, str(number)))
        spare = self.size.width - sum(tab.cell_length for tab, _ in left) - len(self.brand) - 2
        if spare >= len(left):
            left = [(tab + " ", key) for tab, key in left]
        brand = [(Content.styled(f"{self.brand} ", "bold $foreground 62%"), "")]
        return self.line(left, brand if spare >= 0 else [])


class Keys(ClickableLine):
    def __init__(self, keys: Sequence[Key] = (), always: Sequence[Key] = ()) -> None:
        super().__init__()
        self.keys, self.always = keys, always

    def show(self, keys: Sequence[Key], always: Sequence[Key]) -> None:
        self.keys, self.always = keys, always
        self.refresh()

    def render(self) -> Content:
        left, right = [_key(*key) for key in self.keys], [_key(*key) for key in self.always]
        # Short of space, the last keys but undo are left to the help, which then says so.
        for last in [one for one in reversed(left) if one[1] != "u"]:
            if sum(part.cell_length for part, _ in left + right) > self.size.width:
                left.remove(last)
                right = [_key("?", "More") if key == "?" else (p, key) for p, key in right]
        return self.line(left, right)


def _key(key: str, label: str) -> tuple[Content, str]:
    return Content.assemble(" ", (key, "bold $text-accent"), f" {one_line(label)} "), key
