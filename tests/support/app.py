"""Driving the app with real key presses, and reading its screen as text."""

from contextlib import asynccontextmanager
from dataclasses import dataclass

from textual import events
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
            await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def burst(self, keys):
        """Keys that arrive together, as from a held key or a paste. Pilot's own wait in between."""
        for key in keys:
            name = {"/": "slash", "\n": "enter", " ": "space"}.get(key, key)
            self.app.post_message(events.Key(name, key if key.isprintable() else None))
        await self.settle()

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)


@asynccontextmanager
async def running(home, size=(100, 30), **options):
    app = MusterApp(home, **options)
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
