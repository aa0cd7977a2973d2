"""A plain-text snapshot of each pane of the demo. MUSTER_TEST_SNAPSHOTS=update rewrites them."""

import os
from pathlib import Path

from muster.demo.throwaway_home import demo_home
from muster.review.panes import PANES
from support.app import running

SCREENS = Path(__file__).with_name("screens")
UPDATE = os.environ.get("MUSTER_TEST_SNAPSHOTS") == "update"


async def test_every_pane_looks_as_it_did(clock):
    seen = {}
    with demo_home() as home:
        async with running(home) as app:
            for number, pane in enumerate(PANES, start=1):
                await app.press(str(number))
                seen[SCREENS / f"{pane.name.lower()}.txt"] = app.screen + "\n"
    for path, screen in seen.items():
        if UPDATE:
            path.write_text(screen, encoding="utf-8")
        assert screen == path.read_text(encoding="utf-8"), path.name
