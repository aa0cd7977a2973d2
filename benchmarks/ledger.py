"""The clause form, at two sizes of history."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from app import write_history
from measure import PYTHON, Result, clean_env, ratio, report

# The least of several tries, in a process that has the scratch home as its own.
PROBE = """
import json, time, timeit
from muster.base.home import Home
from muster.detect.findings import findings_db
from muster.review.clauses import draft_from_claim

home = Home.find()
with findings_db(home) as db:
    (turn,) = db.execute("SELECT id FROM episodes ORDER BY at DESC").fetchone()
form = draft_from_claim(home, turn)
typed = {field.name: field.value for field in form.fields}
steps = {
    "Open the clause form": lambda: draft_from_claim(home, turn).aside(typed),
    "The gates after a keystroke": lambda: form.aside(typed),
}
tries = {name: timeit.repeat(run, timer=time.process_time, number=1) for name, run in steps.items()}
print(json.dumps({name: min(times) for name, times in tries.items()}))
"""


def run(scratch: Path) -> Iterator[Result]:
    """10,000 turns already fill the gates' sample of the past, so more should cost no more."""
    costs = []
    for turns in (10_000, 100_000):
        home = scratch / str(turns)
        write_history(home, turns)
        probe = subprocess.check_output([PYTHON, "-c", PROBE], env=clean_env(home), cwd=home)
        costs.append(json.loads(probe))
    few, many = costs
    for step in few:
        yield ratio(f"{step}, 100,000 turns / 10,000 turns", many[step], few[step], 2)


if __name__ == "__main__":
    report(run)
