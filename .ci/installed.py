"""Use an installed Muster once: the command line, a hook, and every pane of the app."""

import asyncio
import json
import subprocess

from muster.demo.throwaway_home import demo_home
from muster_tui.app import MusterApp


def muster(*arguments: str, stdin: str = "") -> str:
    done = subprocess.run(["muster", *arguments], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def open_every_pane() -> None:
    with demo_home() as home:
        app = MusterApp(home, demo=True)
        async with app.run_test() as pilot:
            while app.review.busy:
                await pilot.pause(0.05)
            assert app.review.tabs.size.height == 1, "the stylesheets are missing"
            for key in "234567":
                await pilot.press(key)
                assert app.review.view.queue.places, f"pane {key} is empty"


assert '"git-stash"' in muster("guard", "check", "--jsonl", stdin='{"command": "git stash"}')
assert "ledger propose" in muster("ledger", "skill")
call = {"tool_name": "Bash", "tool_input": {"command": "rm -rf /"}}  # only ever a string
hook = ["muster-hook", "claude", "tool"]
assert '"deny"' in subprocess.check_output(hook, input=json.dumps(call), text=True)
muster("hooks", "install", "--agent", "claude", "--yes")
assert "claims" in muster("demo")
asyncio.run(open_every_pane())
print("The installed wheel works.")
