"""Driving the app with real key presses, and reading its screen as text."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from unittest.mock import patch

from textual import _wait, events
from textual._compositor import Compositor
from textual.pilot import Pilot

from muster_tui.app import MusterApp


@dataclass
class Driver:
    app: MusterApp
    pilot: Pilot

    async def settle(self):
        await self.pilot.pause()
        while self.app.review.busy or any(not worker.is_finished for worker in self.app.workers):
            assert self.app.return_code is None, "the app has ended"
            if not self.app.review.fetching:
                self.app.review.fetch(everything=True)  # no need to wait for the person to pause
            await asyncio.sleep(0.005)
        await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()
        self.paint()

    async def burst(self, keys):
        """Keys that arrive together, as from a held key or a paste. Pilot's own wait in between."""
        for key in keys:
            name = {"/": "slash", "\n": "enter", " ": "space"}.get(key, key)
            self.app.post_message(events.Key(name, key if key.isprintable() else None))
        await self.settle()
        self.paint()

    def paint(self):
        return self.app.screen._compositor.render_strips() if self.app.screen_stack else []

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.paint())


def _unseen(compositor, full=False, *, render=Compositor.render_update, **options):
    """Only a screenshot asks for a full frame."""
    return render(compositor, full, **options) if full else compositor._dirty_regions.clear()


@asynccontextmanager
async def running(home, size=(100, 30), **options):
    """Only settled screens are painted, and Pilot looks for idleness more often than it would."""
    app = MusterApp(home, **options)
    app.animation_level = "none"
    with (
        patch.object(Compositor, "render_update", _unseen),
        patch.multiple(_wait, SLEEP_GRANULARITY=0.004, SLEEP_IDLE=0.001),
    ):
        async with app.run_test(size=size, notifications=True) as pilot:
            driver = Driver(app, pilot)
            await driver.settle()
            driver.paint()
            yield driver
