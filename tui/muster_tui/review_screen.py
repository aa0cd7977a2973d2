"""The one screen: it turns keys into moves and decisions, and keeps the panes drawn.

Nothing here takes focus but the filter box, so keys arrive in the order they were typed.
"""

from collections.abc import Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.review.item import Choice, Done, Show
from muster.review.panes import PANES, pane_of
from muster.triage.morning import make_again, take_back
from muster_tui.bars import Key, Keys, Tabs, plain
from muster_tui.fetching import FetchingScreen, ImportEnded, ImportMoved
from muster_tui.following import Steps, complain
from muster_tui.keys import ACTIONS, help_page
from muster_tui.lines import Rows
from muster_tui.queue import QueueRow
from muster_tui.queue_pane import QueuePane, details
from muster_tui.shelf import EVERYTHING, Wanted
from muster_tui.today_pane import TodayPane
from muster_tui.view import MORNING, SEARCH, TODAY, View


class ReviewScreen(FetchingScreen):
    AUTO_FOCUS = ""

    def __init__(self, home: Home, *, demo: bool) -> None:
        super().__init__(home)
        self.view = View(TODAY, self.shelf)
        self.typing = False
        self.undone: str | None = None
        """The item of an undone decision, to return to once it is listed again."""
        self.offer: Choice | None = None
        self.tabs, self.today, self.pane = Tabs(), TodayPane(), QueuePane()
        self.tabs.brand = "demo" if demo else "muster"
        self.box = Input(id="filter", compact=True, select_on_focus=False)
        self.status = Static(id="status")
        self.keys = Keys()

    def compose(self) -> ComposeResult:
        yield self.tabs
        yield self.today
        yield Horizontal(self.status, id="status-line")
        yield self.keys

    def on_mount(self) -> None:
        self.draw()
        self.call_after_refresh(self._after_first_frame)

    async def _after_first_frame(self) -> None:
        await self.mount(self.box, self.pane, after=self.today)
        self.draw()
        if self.first_run:
            self.start_import()
        else:
            self.fetch()

    def on_resize(self) -> None:
        self.draw()

    def wanted(self) -> Sequence[Wanted]:
        return self.view.wanted

    def took_delivery(self) -> None:
        self.view.update()
        if self.undone is not None and self.view.is_fresh:
            self._return_to_undone(self.undone)
        self.draw()

    def draw(self) -> None:
        view, reading = self.view, self.reading
        self.tabs.show(self.shelf.tabs(), TODAY if view.name == MORNING else view.name)
        self.today.display, self.pane.display = view.name == TODAY, view.name != TODAY
        self.box.display = self.typing or bool(view.text)
        self.box.can_focus = self.typing
        self.pane.set_class(self.typing and bool(view.queue.places), "-typing")
        ending = view.ending(importing=reading)
        if view.name == TODAY:
            whole = self.shelf.holds(EVERYTHING) and not (reading and not self.shelf.agenda.groups)
            self.today.show(self.shelf.agenda, self.shelf.boards, ending, whole=whole)
        else:
            self.pane.show(view.queue, view.overview, view.tally, ending)
        always = (
            [("f1", "Help"), ("ctrl+q", "Quit")] if self.typing else [("?", "Help"), ("q", "Quit")]
        )
        self.keys.show(self._footer(), always)

    def _footer(self) -> list[Key]:
        if self.typing:
            return [("enter", "Keep"), ("esc", "Clear")]
        choices = [(choice.key, choice.label) for choice in self.choices()]
        if self.view.name != TODAY:
            last = ("esc", "Today") if self.view.name == MORNING else ("/", "Filter")
            crowded = len(choices) > 4 and self.size.width < 100
            return [*choices, ("u", "Undo"), *([] if crowded else [last])]
        start = [("space", "Start review"), ("enter", "Open")] if self.today.group else []
        return [*start, *choices, ("/", "Search"), ("u", "Undo")]

    def choices(self) -> list[Choice]:
        if self.view.name == TODAY and self.shelf.boards.no_logs and not self.reading:
            demo = Choice("d", "Demo", self._open_demo, "Try Muster on invented history.")
            return [demo, *self.view.choices]
        return [*self.view.choices, *([self.offer] if self.offer else [])]

    def _open_demo(self) -> Done:
        self.app.exit("demo")
        return Done("Opening the demo…", "")

    def say(self, message: str) -> None:
        self.status.update(plain(message))

    async def on_key(self, event: events.Key) -> None:
        if not self.is_active:  # typed ahead of a dialog that has since opened
            return
        if self.typing:
            await self._type(event)
        elif action := ACTIONS.get(event.key):
            await self.run_action(action)
        elif choice := next((c for c in self.choices() if c.key == event.key), None):
            self.choose(choice)
        else:
            return
        if not self.typing:
            event.stop()
            event.prevent_default()

    async def _type(self, event: events.Key) -> None:
        if event.key in ("enter", "escape", "tab"):
            self.typing = False
            self.set_focus(None)
            if event.key == "escape":
                self.action_back()
            else:
                self._refilter()
        elif event.key in ("up", "down", "pageup", "pagedown", "f1"):
            await self.run_action(ACTIONS[event.key])
        elif event.is_printable and event.character:  # typed before the box had focus
            self.box.insert_text_at_cursor(event.character)

    def on_input_changed(self) -> None:
        self._refilter()

    def _refilter(self) -> None:
        self.view.filter(self.box.value)
        self.fetch()
        self.draw()

    def choose(self, choice: Choice) -> None:
        of_the_item = choice not in (*self.view.actions, self.offer)
        place = self.view.queue.current if of_the_item else None
        Steps(self.app, self.home, partial(self._done, self.view, place)).start(choice)

    def _done(self, view: View, place: QueueRow | None, done: Done | None) -> None:
        """A decision was saved, or with None, a dialog that may have saved one was left."""
        if done:
            self.offer = done.offer
            self.say(f"{done.message.rstrip('.')}. Press u to undo." if done.mark else done.message)
            if place and done.mark:
                view.queue.settle(place, done.mark)
        view.queue.touched = True
        self.shelf.outdate()
        self.draw()
        self.fetch()

    def action_undo(self) -> None:
        try:
            message, self.undone = take_back(self.home)
        except MusterError as error:
            complain(self.app, error)
            return
        self.offer = None
        self.say(message)
        if self.undone is not None and (index := self.view.queue.find(self.undone)) is not None:
            self.view.queue.reopen(index)
            self.undone = None
        self.shelf.outdate()
        self.draw()
        self.fetch(everything=self.undone is not None)

    def action_redo(self) -> None:
        try:
            self.say(make_again(self.home))
        except MusterError as error:
            complain(self.app, error)
            return
        self.offer = self.undone = None
        self.shelf.outdate()
        self.draw()
        self.fetch()

    def _return_to_undone(self, item: str) -> None:
        entries = (
            e for (_, text), one in self.shelf.listings.items() for e in one.entries if not text
        )
        if entry := next((entry for entry in entries if entry.item.id == item), None):
            pane = pane_of(entry.source).name
            self.action_go(MORNING if pane == TODAY else pane)
            self.view.queue.move_to(self.view.queue.find(item) or 0)
        self.undone = None

    def action_go(self, name: str) -> None:
        self.view, self.typing, self.offer = View(name, self.shelf), False, None
        self.set_focus(None)
        self.box.value = ""
        if self.undone is None and not self.importing:
            self.say("")
        self.view.update()
        self.draw()
        self.fetch()

    def action_move(self, step: int) -> None:
        if self.view.name == TODAY:
            self.today.move_to(self.today.cursor + step)
        else:
            self.view.queue.move_to(self.view.queue.cursor + step)
        self.draw()

    def on_rows_clicked(self, clicked: Rows.Clicked) -> None:
        here = self.today.cursor if self.view.name == TODAY else self.view.queue.cursor
        self.action_move(clicked.index - here)
        if clicked.twice:
            self.action_open()

    def action_page(self, direction: int) -> None:
        (self.today.reader if self.view.name == TODAY else self.pane.reader).page(direction)

    def action_swap(self) -> None:
        self.pane.toggle_class("-list")

    def action_start(self) -> None:
        if self.view.name != MORNING:
            self.action_go(MORNING)

    def action_open(self) -> None:
        if self.view.name == TODAY and (group := self.today.group):
            self.action_go(MORNING)
            self.view.queue.move_to(self.view.queue.find(group.entries[0].item.id) or 0)
            self.draw()
        elif self.pane.has_class("-list"):
            self.action_swap()
        elif place := self.view.queue.current:
            self._show(Show(place.entry.item.question, tuple(details(place))))

    def _show(self, page: Show) -> None:
        Steps(self.app, self.home, lambda done: None).follow(page, "")

    def action_filter(self) -> None:
        if self.view.name in (TODAY, MORNING):
            self.action_go(SEARCH)
        self.typing = True
        self.box.placeholder = self.view.placeholder
        self.draw()
        self.box.focus()

    def action_search(self) -> None:
        self.action_go(SEARCH)
        self.action_filter()

    def action_back(self) -> None:
        if self.view.name == SEARCH or not (self.box.value or self.box.display):
            self.action_go(TODAY)
        else:
            self.action_go(self.view.name)

    def action_help(self) -> None:
        about = {pane.name: pane.about for pane in PANES}
        self._show(
            help_page(self.view.name, about.get(self.view.name, about[TODAY]), self.choices())
        )

    def action_mine(self) -> None:
        self.start_import()

    def on_import_moved(self, moved: ImportMoved) -> None:
        from textual.widgets import ProgressBar

        line = self.query_one("#status-line")
        if not line.query(ProgressBar):
            self.say("Reading your agents' logs…")
            line.mount(ProgressBar(show_eta=False))
        line.query_one(ProgressBar).update(total=moved.total, progress=moved.done)

    def on_import_ended(self, ended: ImportEnded) -> None:
        self.importing = False
        if ended.news or self.query("ProgressBar"):
            self.say(ended.news)
        self.query("ProgressBar").remove()
        if ended.error:
            complain(self.app, ended.error)
        self.shelf.outdate()
        self.fetch()
