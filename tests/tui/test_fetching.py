import asyncio
import threading

from muster.review.panes import KINDS, PANES
from muster_tui import fetching
from support.app import running


async def test_the_pane_that_a_key_asks_for_goes_before_the_rest_of_today(home, monkeypatch):
    load, asked, pressed = fetching.load, [], threading.Event()

    def slow(home, kind, text):
        asked.append(kind)
        pressed.wait(30)
        return load(home, kind, text)

    async with running(home) as app:
        monkeypatch.setattr(fetching, "load", slow)
        app.app.review.shelf.outdate()
        app.app.review.fetch()
        await app.pilot.press("7")
        while app.app.review.view.name != PANES[6].name:
            await asyncio.sleep(0.005)
        pressed.set()
        await app.settle()
    assert asked[: 1 + len(PANES[6].kinds)] == [KINDS[0], *PANES[6].kinds]
