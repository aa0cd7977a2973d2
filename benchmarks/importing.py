"""Importing: 130 MB against a Node loop that keeps nothing, ten times as much, and a rescan."""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import MUSTER, PYTHON, Cost, Result, cost, ratio, report, side_by_side

NODE_LOOP = """
const fs = require("fs"), path = require("path"), readline = require("readline");
(async () => {
  for (const name of fs.readdirSync(".claude", { recursive: true })) {
    if (!name.endsWith(".jsonl")) continue;
    const input = fs.createReadStream(path.join(".claude", name));
    for await (const line of readline.createInterface({ input, crlfDelay: Infinity })) {
      JSON.parse(line);
    }
  }
})();
"""


def make_history(home: Path, megabytes: int) -> Path:
    """In a process of its own: a child's peak memory starts from its parent's."""
    maker = Path(__file__).absolute().with_name("make_history.py")
    cost([PYTHON, maker, home, "--mb", str(megabytes)], home)
    return home


def first_mine(home: Path) -> Cost:
    for folder in (".local", ".cache", "Library"):
        shutil.rmtree(home / folder, ignore_errors=True)
    return cost([MUSTER, "mine"], home)


def first_import(scratch: Path) -> Iterator[Result]:
    small = make_history(scratch / "130", 130)
    if node := shutil.which("node"):
        runs = {
            "mine": lambda: first_mine(small),
            "node": lambda: cost([node, "-e", NODE_LOOP], small),
        }
        costs = side_by_side(runs, rounds=5)
        yield ratio("first mine of 130 MB / Node loop", costs["mine"].cpu, costs["node"].cpu, 0.8)
    else:
        print("Node is not installed, so the 130 MB ratio is left out.", file=sys.stderr)
    large = make_history(scratch / "1300", 1300)
    runs = {"small": lambda: first_mine(small), "large": lambda: first_mine(large)}
    costs = side_by_side(runs, rounds=3)
    yield ratio("first mine of 1.3 GB / of 130 MB", costs["large"].cpu, costs["small"].cpu, 11)
    yield Result("first mine of 1.3 GB, peak MB", costs["large"].megabytes, 150)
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


def run(scratch: Path) -> Iterator[Result]:
    yield from first_import(scratch)
    yield from rescan(scratch)


if __name__ == "__main__":
    report(run)
