import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from muster.decisions.record import latest
from muster.history.store import history_db
from muster.mine.mining import mine
from support.app import running
from support.claims import refuted
from support.hooks import install, payload, through_shell
from support.logs import Log


@pytest.mark.skipif(os.name != "posix", reason="runs hooks through sh")
async def test_the_app_an_import_the_night_and_twenty_hooks_at_once_lose_nothing(home):
    refuted(home, 8)
    hook = install(home, "claude")["tool"]
    call = json.dumps(payload("claude", "tool", home.user, command="ls"))
    async with running(home) as app:
        await app.press("2")
        for number in range(30):
            Log(home, f"new{number}").user("go on").run("ls").say("Which file?")
        with ThreadPoolExecutor(23) as pool:
            names = ("mine", "night", "report")
            commands = [[sys.executable, "-m", "muster", name] for name in names]
            others = [pool.submit(subprocess.check_output, command) for command in commands]
            others += [pool.submit(through_shell, hook, home.env, call) for _ in range(20)]
            await app.press("y", "y", "ctrl+r", *"yyyyyy")
            for process in others:
                process.result()
        assert "locked" not in app.screen
    assert (mine(home).sessions, len(latest(home, "claim"))) == (38, 8)
    with history_db(home) as db:
        assert (
            db.execute("SELECT count(*) FROM evaluations WHERE session = 's1'").fetchone()[0] == 20
        )
