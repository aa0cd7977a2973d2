"""The review's background work: workers fetch and post, and handlers on the screen draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING

from textual import work
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer
from textual.worker import get_current_worker

from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.review.agenda import Boards, room_today
from muster.review.listing import Listing, load
from muster.review.vault_look import one_look
from muster_tui.following import complain
from muster_tui.shelf import EVERYTHING, Shelf, Wanted

if TYPE_CHECKING:
    from muster.base.workers import Workers

# What is off screen is fetched again only when the person pauses, so keys never wait on it.
PAUSE = 0.6

# The first frame has these. The other kinds take longer to import than it takes to draw.
FIRST: tuple[Wanted, ...] = (("claims.episodes", ""), ("label.sample", ""))


@dataclass
class Fetched(Message):
    generation: int
    listings: dict[Wanted, Listing]
    room: int
    boards: Boards | None


@dataclass
class ImportMoved(Message):
    done: int
    total: int


class MoreFound(Message):
    """A long import has stored another wave of findings."""


@dataclass
class ImportEnded(Message):
    news: str
    error: MusterError | None = None


@dataclass
class ProjectsChecked(Message):
    changed: bool
    error: MusterError | None = None


class _Cancelled(Exception):
    pass


class FetchingScreen(Screen[None]):
    def __init__(self, home: Home) -> None:
        super().__init__()
        self.home = home
        self.first_run = not home.history_db.exists()
        self.started: Workers | None = None
        self.shelf = Shelf()
        self.shelf.put({one: load(home, *one) for one in FIRST}, room_today(home))
        self.fetching = self.importing = self.imported = self.checking = self._more = False
        self._waves = 0
        self._pause: Timer | None = None

    def wanted(self) -> Sequence[Wanted]:
        """What the screen shows now."""
        raise NotImplementedError

    def took_delivery(self) -> None:
        raise NotImplementedError

    @property
    def busy(self) -> bool:
        return self.fetching or self.importing or self.checking or not self.shelf.boards_fresh

    @property
    def reading(self) -> bool:
        """Until the logs have been read and looked at, "none found" would be premature."""
        stale = self.shelf.boards.no_logs is not None and not self.shelf.boards_fresh
        return self.importing or not self.imported or stale

    def fetch(self, *, everything: bool = False) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = None
        if self.fetching:
            return
        everything = everything or not self.shelf.holds(EVERYTHING)
        wanted = dict.fromkeys([*self.wanted(), *(EVERYTHING if everything else ())])
        stale = [one for one in wanted if one not in self.shelf.fresh]
        stale = [one for one in stale if one in self.wanted()] or stale
        if self.importing:
            stale = [one for one in stale if one in FIRST] or stale
        with_boards = not stale and not self.shelf.boards_fresh and set(EVERYTHING) <= set(wanted)
        if stale or with_boards:
            self.fetching = True
            self._fetch(self.shelf.generation, self.wanted(), stale, with_boards)
        elif not (self.shelf.fresh.issuperset(EVERYTHING) and self.shelf.boards_fresh):
            self._pause = self.set_timer(PAUSE, lambda: self.fetch(everything=True))

    @work(thread=True, group="fetch")
    def _fetch(
        self, generation: int, shown: Sequence[Wanted], stale: list[Wanted], with_boards: bool
    ) -> None:
        from muster.review.boards import boards

        listings = {}
        with one_look():
            for one in stale:
                listings[one] = load(self.home, *one)
                if (generation, shown) != (self.shelf.generation, self.wanted()):
                    break  # a key was pressed, and what it asks for goes first
            fresh_boards, room = boards(self.home) if with_boards else None, room_today(self.home)
        self.post_message(Fetched(generation, listings, room, fresh_boards))

    def on_fetched(self, fetched: Fetched) -> None:
        self.fetching = False
        if fetched.generation == self.shelf.generation:
            self.shelf.put(fetched.listings, fetched.room)
            if fetched.boards:
                self.shelf.boards, self.shelf.boards_fresh = fetched.boards, True
            self.took_delivery()
        if self._more:
            self._look_again()
        # Loading the other kinds would hold up the second wave, and with it the first claim.
        if not (self.importing and self._waves == 1 and not self.shelf.agenda.groups):
            self.fetch()
        if not self.imported:
            self.start_import()  # only now, so that it does not hold up what is stored

    def on_more_found(self) -> None:
        self._waves += 1
        self._look_again()

    def _look_again(self) -> None:
        """A fetch that is under way is let finish, or quick waves would keep the screen empty."""
        self._more = self.fetching
        if not self.fetching:
            self.shelf.outdate()
            self.fetch()

    def start_import(self) -> None:
        if not self.importing:
            self.importing = self.imported = self.checking = True
            self._import()

    @work(thread=True, group="import")
    def _import(self) -> None:
        from muster.setup.heartbeat import review_opened
        from muster.triage.morning import check_instructions, import_logs

        worker, last = get_current_worker(), monotonic()

        def progress(done: int, total: int) -> None:
            nonlocal last
            if worker.is_cancelled:  # the person quit; the next import carries on from here
                raise _Cancelled
            if monotonic() - last > 0.1:
                last = monotonic()
                self.post_message(ImportMoved(done, total))

        try:
            review_opened(self.home)
            news = import_logs(
                self.home, progress, lambda: self.post_message(MoreFound()), self.started
            )
            self.post_message(ImportEnded(news))
        except _Cancelled:
            return
        except (MusterError, OSError) as error:
            self.post_message(ImportEnded("", explain(error)))
            self.post_message(ProjectsChecked(False))
            return
        try:
            changed = check_instructions(self.home, lambda: worker.is_cancelled)
            self.post_message(ProjectsChecked(changed))
        except (MusterError, OSError) as error:
            self.post_message(ProjectsChecked(False, explain(error)))

    def on_projects_checked(self, checked: ProjectsChecked) -> None:
        self.checking = False
        if checked.error:
            complain(self.app, checked.error)
        if checked.changed:
            self.shelf.outdate()
            self.fetch()
