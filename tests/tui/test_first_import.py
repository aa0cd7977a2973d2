import asyncio
import os
from threading import Event

import pytest

from muster.history import importer
from muster.mine.mining import mine
from muster_tui.app import MusterApp
from support.app import Driver
from support.logs import Log


@pytest.mark.parametrize("first_run", [True, False])
async def test_the_newest_claim_shows_while_older_logs_are_read_and_keys_are_pressed(
    home, monkeypatch, first_run
):
    if not first_run:
        mine(home)
    old = Log(home, "old").user("Fix the login.").say("Fixed the login.").user("Still broken.")
    os.utime(old.say("Looking. " * 500).path, (1e9, 1e9))
    Log(home, "new").user("Fix the basket.").say("Fixed the basket.").user("Still broken.")
    shown, read_log = Event(), importer.read_log

    def from_a_slow_disk(task, give):
        assert task.file.path.endswith("new.jsonl") or shown.wait(60)
        read_log(task, give)

    monkeypatch.setattr(importer, "FIRST_WAVE", 1)
    monkeypatch.setattr(importer, "read_log", from_a_slow_disk)
    app = MusterApp(home)
    async with app.run_test(size=(100, 30)) as pilot, asyncio.timeout(60):
        driver = Driver(app, pilot)
        while "1 claim looks false" not in driver.screen:
            await pilot.press("2", "1")
        assert app.review.importing
        shown.set()
        await driver.settle()
        assert "2 claims look false" in driver.screen
