"""A first import against a Node loop that keeps nothing; its memory; and a rescan.

    importing.py [HOME]

HOME holds `.claude` or `.codex` folders of real logs, which are only read. Without it the logs
are invented, and about as costly.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from app import until_drawn
from measure import MUSTER, PYTHON, Cost, Result, clean_env, cost, ratio, report, side_by_side

NODE_LOOP = """
const fs = require("fs"), readline = require("readline");
(async () => {
  for (const name of fs.readdirSync(".", { recursive: true })) {
    if (!/^\\.(claude|codex).*\\.jsonl$/.test(name)) continue;
    const input = fs.createReadStream(name);
    for await (const line of readline.createInterface({ input, crlfDelay: Infinity })) {
      try { JSON.parse(line); } catch {}
    }
  }
})();
"""


def history(home: Path, megabytes: int, real: Path | None) -> Path:
    """Of real logs, a seeded sample: all of them, if there are too few."""
    if real is None:
        # In a process of its own: a child's peak memory starts from its parent's.
        maker = Path(__file__).absolute().with_name("make_history.py")
        cost([PYTHON, maker, home, "--mb", str(megabytes)], home)
        return home
    logs = sorted(log for top in (".claude", ".codex") for log in (real / top).rglob("*.jsonl"))
    random.Random(0).shuffle(logs)
    left = megabytes * 10**6
    while logs and left > 0:
        copy = home / (log := logs.pop()).relative_to(real)
        copy.parent.mkdir(parents=True, exist_ok=True)
        left -= os.path.getsize(shutil.copy2(log, copy))
    return home


def afresh(home: Path) -> Path:
    for folder in (".local", ".cache", "Library"):
        shutil.rmtree(home / folder, ignore_errors=True)
    return home


def first_mine(home: Path) -> Cost:
    return cost([MUSTER, "mine"], afresh(home))


def first_claim(home: Path) -> Cost:
    return until_drawn([MUSTER], afresh(home), "looks? false")


def peak_megabytes(home: Path) -> float:
    """Of `muster mine` and its workers together. Pages that they share count for each."""
    env, peak = clean_env(afresh(home)), 0
    with subprocess.Popen([MUSTER, "mine"], stdout=subprocess.DEVNULL, env=env) as mining:
        while mining.poll() is None:
            rows = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="]).splitlines()
            sizes = ([int(field) for field in row.split()] for row in rows)
            peak = max(peak, sum(size for *ids, size in sizes if mining.pid in ids))
            time.sleep(0.1)
    return peak / 1000


def first_import(scratch: Path, real: Path | None) -> Iterator[Result]:
    small = history(scratch / "small", 250, real)
    runs = {"mine": partial(first_mine, small), "claim": partial(first_claim, small)}
    if node := shutil.which("node"):
        runs["node"] = lambda: cost([node, "-e", NODE_LOOP], small)
    costs = side_by_side(runs, rounds=5)
    if loop := costs.get("node"):
        yield ratio(
            "first claim on screen, 250 MB / Node loop", costs["claim"].wall, loop.wall, 0.6
        )
        yield ratio("first mine of 250 MB / Node loop", costs["mine"].wall, loop.wall, 1.5)
        yield ratio("  in CPU time", costs["mine"].cpu, loop.cpu, None)
    else:
        print("Node is not installed, so the ratios to it are left out.", file=sys.stderr)
    large = history(scratch / "large", 2500, real)
    size = sum(log.stat().st_size for log in large.rglob("*.jsonl")) // 10**6
    runs = {"small": partial(first_claim, small), "large": partial(first_claim, large)}
    claims = side_by_side(runs, rounds=5)
    walls = claims["large"].wall, claims["small"].wall
    yield ratio(f"first claim on screen, {size:,} MB / 250 MB", *walls, 1.2)
    yield Result(f"first mine of {size:,} MB, peak MB of all processes", peak_megabytes(large), 300)
    shutil.rmtree(large)


def rescan(scratch: Path) -> Iterator[Result]:
    home = scratch / "rescan"
    for number in range(5_000):
        folder = home / ".claude" / "projects" / f"project-{number % 50}"
        folder.mkdir(parents=True, exist_ok=True)
        record = {
            "type": "user",
            "uuid": f"message-{number}",
            "sessionId": f"session-{number}",
            "cwd": f"/home/dev/{folder.name}",
            "message": {"content": "Run the tests."},
        }
        (folder / f"session-{number}.jsonl").write_text(json.dumps(record) + "\n")
    first_mine(home)
    runs = {
        "mine": lambda: cost([MUSTER, "mine"], home),
        "imports": lambda: cost([PYTHON, "-c", "import click, sqlite_utils"], home),
    }
    costs = side_by_side(runs, rounds=9)
    measure = "rescan of 5,000 unchanged logs / import click, sqlite_utils"
    yield ratio(measure, costs["mine"].cpu, costs["imports"].cpu, 2)


def run(scratch: Path, real: Path | None = None) -> Iterator[Result]:
    yield from first_import(scratch, real)
    yield from rescan(scratch)


if __name__ == "__main__":
    report(partial(run, real=Path(sys.argv[1]) if sys.argv[1:] else None))
