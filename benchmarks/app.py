"""Start-up and keys: `--help`, the first frame, and key presses at two sizes of history."""

import json
import os
import pty
import random
import re
import select
import statistics
import subprocess
import termios
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from measure import MUSTER, PYTHON, Cost, Result, clean_env, cost, ratio, report, side_by_side

PROBE = str(Path(__file__).with_name("app_keys.py"))
EMPTY_APP = """
from textual.app import App
class Empty(App):
    def on_mount(self):
        self.screen.render = lambda: "drawn"
Empty().run()
"""
TURNS_A_SESSION = 20
SUBJECTS = ["invoice", "basket", "login", "search", "export", "webhook", "header", "cache"]


def write_history(home: Path, turns: int) -> None:
    """A year of sessions in which half of the turns claim, and one claim in ten is refuted."""
    folder, chance = home / ".claude" / "projects" / "bench", random.Random(0)
    folder.mkdir(parents=True)
    for session in range(turns // TURNS_A_SESSION):
        at = datetime.now(UTC) - timedelta(days=365 * session * TURNS_A_SESSION / turns, hours=1)
        lines = []
        for turn in range(TURNS_A_SESSION):
            subject = f"{chance.choice(SUBJECTS)} page {chance.randrange(5000)}"
            prompt = "still broken on the" if chance.random() < 0.1 else "Next, look at the"
            prose = "Fixed the" if chance.random() < 0.5 else "Shall I rename the"
            for role, text in (
                ("user", f"{prompt} {subject}"),
                ("assistant", f"{prose} {subject}"),
            ):
                record = {
                    "type": role,
                    "uuid": f"{session}-{turn}-{role}",
                    "sessionId": f"s{session}",
                    "cwd": f"/code/project-{session % 12}",
                    "timestamp": (at + timedelta(minutes=turn)).isoformat(),
                    "message": {"role": role, "content": [{"type": "text", "text": text}]},
                }
                lines.append(json.dumps(record) + "\n")
        (folder / f"s{session}.jsonl").write_text("".join(lines), encoding="utf-8")
    cost([MUSTER, "mine"], home)


def until_drawn(command: list[str], home: Path, text: str) -> Cost:
    """From launch in a real terminal until this pattern is on it."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (30, 100))
    env, started = clean_env(home) | {"TERM": "xterm-256color"}, time.perf_counter()
    process = subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=env, cwd=home
    )
    os.close(theirs)
    screen = b""
    while not re.search(text.encode(), screen):
        if not select.select([ours], [], [], 60)[0]:
            process.kill()
            raise SystemExit(f"{command} never drew {text!r}")
        screen += os.read(ours, 65536)
    process.kill()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    os.close(ours)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, 0)


def run(scratch: Path) -> Iterator[Result]:
    small, large = scratch / "small", scratch / "large"
    helps = side_by_side(
        {
            "muster": lambda: cost([MUSTER, "--help"], scratch),
            "click": lambda: cost([PYTHON, "-c", "import click"], scratch),
        },
        rounds=21,
    )
    yield ratio("muster --help / import click", helps["muster"].cpu, helps["click"].cpu, 1.5)

    write_history(small, 1_000)
    write_history(large, 100_000)
    frames = side_by_side(
        {
            "first": lambda: until_drawn([MUSTER], large, "claims look false"),
            "whole": lambda: until_drawn([MUSTER], large, "items, about"),
            "empty": lambda: until_drawn([PYTHON, "-c", EMPTY_APP], large, "drawn"),
        },
        rounds=7,
    )
    measure = "First frame, listing claims, 100,000 turns / an empty Textual app"
    yield ratio(measure, frames["first"].cpu, frames["empty"].cpu, 2)
    measure = "  until Today lists every other kind of item too"
    yield ratio(measure, frames["whole"].cpu, frames["empty"].cpu, None)

    few, many = (
        json.loads(subprocess.check_output([PYTHON, PROBE], env=clean_env(home), cwd=home))
        for home in (small, large)
    )
    for key in few:
        medians = statistics.median(many[key]), statistics.median(few[key])
        yield ratio(f"{key}, 100,000 turns / 1,000 turns", *medians, 2)


if __name__ == "__main__":
    report(run)
