"""Start-up and keys: `--help`, the first frame, and key presses at two sizes of history."""

import json
import random
import statistics
import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from measure import MUSTER, PYTHON, Result, clean_env, cost, ratio, report, side_by_side

PROBE = str(Path(__file__).with_name("app_probe.py"))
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
            "review": lambda: cost([PYTHON, PROBE, "first-frame"], large),
            "empty": lambda: cost([PYTHON, PROBE, "empty"], large),
        },
        rounds=7,
    )
    measure = "Today drawn with its items, 100,000 turns / an empty Textual app"
    yield ratio(measure, frames["review"].cpu, frames["empty"].cpu, 2)

    few, many = (
        json.loads(subprocess.check_output([PYTHON, PROBE, "keys"], env=clean_env(home), cwd=home))
        for home in (small, large)
    )
    for key in few:
        medians = statistics.median(many[key]), statistics.median(few[key])
        yield ratio(f"{key}, 100,000 turns / 1,000 turns", *medians, 2)


if __name__ == "__main__":
    report(run)
