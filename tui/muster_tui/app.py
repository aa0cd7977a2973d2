"""The app: its look, its palette, and how it ends."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme

from muster.base.home import Home, private_folder
from muster.base.text import one_line
from muster.review.panes import PANES
from muster_tui.crash import crash_report
from muster_tui.keys import SHORTCUTS
from muster_tui.review_screen import ReviewScreen
from muster_tui.stylesheets import STYLESHEETS

DEMO_QUESTION = "How long are database backups kept?"
DEMO_TOUR = f"Try 2 then i for a receipt, or / then “{DEMO_QUESTION}”"
THEMES = (
    Theme(
        "muster-dark", "#7aa2f7", "#7dcfff", "#e0af68", "#f7768e", "#9ece6a", "#e0af68",
        foreground="#d5daf0", background="#16161e", surface="#1f2130", panel="#2a2e42",
    ),
    Theme(
        "muster-light", "#2e5cb8", "#166775", "#9a5b00", "#c0223f", "#2f6f1f", "#9a5b00",
        foreground="#24283b", background="#fafafc", surface="#eceef5", panel="#dde0ec", dark=False,
    ),
)  # fmt: skip


class MusterApp(App[str]):
    """Exits with "demo" when the person asks for the demo."""

    TITLE = "Muster"
    CSS_PATH = list(STYLESHEETS)  # noqa: RUF012
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit")]

    def __init__(self, home: Home, *, demo: bool = False) -> None:
        super().__init__()
        self.home = home = home._replace(in_app=True)
        self.review = ReviewScreen(home, demo=demo)
        if demo:
            self.review.say(DEMO_TOUR)
        for theme in THEMES:
            self.register_theme(theme)
        if self.no_color:  # these draw black on black without colour
            for name in ("ansi-dark", "ansi-light"):
                self.unregister_theme(name)
        remembered = ""
        with suppress(OSError, ValueError):
            remembered = (home.data / "theme").read_text(encoding="utf-8").strip()
        self.theme = remembered if remembered in self.available_themes else THEMES[0].name

    def get_default_screen(self) -> ReviewScreen:
        return self.review

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._remember_theme)

    def _remember_theme(self, theme: Theme) -> None:
        with suppress(OSError):
            (private_folder(self.home.data) / "theme").write_text(theme.name, encoding="utf-8")

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        review = self.review
        if screen is review:
            for choice in review.choices():
                about = one_line(f"{choice.key}  {choice.meaning}").replace("[", "(")
                title = one_line(choice.label).replace("[", "(")
                yield SystemCommand(title, about, partial(review.choose, choice))
            for pane in PANES:
                yield SystemCommand(
                    f"Go to {pane.name}", pane.about, partial(review.action_go, pane.name)
                )
            for shortcut in filter(lambda shortcut: shortcut.palette, SHORTCUTS):
                run = partial(review.run_action, shortcut.action)
                yield SystemCommand(shortcut.palette, f"{shortcut.shown}  {shortcut.meaning}", run)
        yield SystemCommand("Theme", "Change the colours; remembered", self.action_change_theme)
        yield SystemCommand("Quit", "q  Every decision is already saved", self.action_quit)

    def _handle_exception(self, error: Exception) -> None:
        super()._handle_exception(error)
        # Textual's own report prints local variables, which here are the person's logs.
        self._exit_renderables[:] = [Text(crash_report(self._exception or error))]
