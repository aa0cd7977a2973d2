"""Presses keys in the app and prints what each cost, for benchmarks/app.py."""

import asyncio
import json
import os
import sys
import time

from textual import events
from textual.app import App
from textual.pilot import Pilot

from muster.base.home import Home
from muster_tui.app import MusterApp


async def drawn(app: App) -> None:
    painted = asyncio.Event()
    app.screen.call_after_refresh(painted.set)
    await painted.wait()


async def keys(pilot: Pilot) -> None:
    """CPU from a key until the pane shows what it asked for, background fetching included."""
    review = pilot.app.review

    async def press(key: str) -> float:
        while review.busy:
            await asyncio.sleep(0.02)
        started = time.process_time()
        pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await pilot.pause(0.01)
        while review.fetching:
            await asyncio.sleep(0.002)
        await drawn(pilot.app)
        return time.process_time() - started

    costs = {"A pane switch": [await press(key) for key in "232323232"]}
    costs["A decision key"] = [await press(key) for key in "ynynynyny"]
    await press("slash")
    costs["A filter keystroke"] = [await press(key) for key in "invoice"]
    print(json.dumps(costs), file=sys.__stdout__, flush=True)
    os._exit(0)


if __name__ == "__main__":
    MusterApp(Home.find()).run(headless=True, size=(100, 30), auto_pilot=keys)
