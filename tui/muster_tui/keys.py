"""The keys that mean the same everywhere. Help, the palette and the manual all read this table."""

from dataclasses import dataclass

from muster.review.glossary import TERMS
from muster.review.item import Choice, Section, Show, section
from muster.review.marks import MEANINGS
from muster.review.panes import PANES


@dataclass(frozen=True, slots=True)
class Shortcut:
    shown: str
    keys: tuple[str, ...]
    action: str
    """A Textual action of the review screen."""
    meaning: str
    palette: str = ""


HELP = "Help: "
SHORTCUTS = (
    Shortcut("j ↓", ("j", "down"), "move(1)", "Next item"),
    Shortcut("k ↑", ("k", "up"), "move(-1)", "Previous item"),
    Shortcut("g", ("g", "home"), "move(-99999)", "First item"),
    Shortcut("G", ("G", "end"), "move(99999)", "Last item"),
    Shortcut("J", ("J", "pagedown"), "page(1)", "Scroll the detail down"),
    Shortcut("K", ("K", "pageup"), "page(-1)", "Scroll the detail up"),
    Shortcut("enter", ("enter",), "open", "Open the row; in a queue, the item on a full screen"),
    Shortcut("space", ("space",), "start", "Go through all of today's items", "Start review"),
    Shortcut("tab", ("tab",), "swap", "On a narrow screen, swap between item and list"),
    Shortcut("/", ("slash",), "filter", "Filter this pane; on Today, search", "Filter"),
    Shortcut("ctrl+f", ("ctrl+f",), "search", "Search notes and history", "Search"),
    Shortcut("esc", ("escape",), "back", "Clear the filter, or go back to Today"),
    Shortcut("u", ("u",), "undo", "Undo the last decision, also after a restart", "Undo"),
    Shortcut("U", ("U",), "redo", "Make the last undone decision again", "Redo"),
    Shortcut("ctrl+r", ("ctrl+r",), "mine", "Read new logs and look again", "Refresh"),
    Shortcut("ctrl+p", (), "", "Every action by name, and the theme"),
    Shortcut("?", ("question_mark", "f1"), "help", "Help for this pane", "Help"),
    Shortcut("q", ("q",), "app.quit", "Quit; every decision is already saved"),
)

ACTIONS = {key: shortcut.action for shortcut in SHORTCUTS for key in shortcut.keys} | {
    str(number): f"go('{pane.name}')" for number, pane in enumerate(PANES, start=1)
}


def help_page(view: str, about: str, choices: list[Choice]) -> Show:
    sections: list[Section] = [section("", about)]
    if choices:
        width = max(len(choice.label) for choice in choices) + 2
        lines = [f"{c.key:<8}{c.label:<{width}}{c.meaning}" for c in choices]
        sections.append(section("Here", *lines))
    panes = f"{f'1-{len(PANES)}':<8}{', '.join(pane.name for pane in PANES)}"
    sections.append(section("Everywhere", panes, *(f"{s.shown:<8}{s.meaning}" for s in SHORTCUTS)))
    sections.append(section("Words", *(term.line for term in TERMS)))
    rows = {"○": "waits for you", "·": "only listed"}
    marks = (f"{mark:<8}{meaning}" for mark, meaning in [*rows.items(), *MEANINGS.items()])
    sections.append(section("Marks, the same in every pane", *marks))
    return Show(HELP + view, tuple(sections))
