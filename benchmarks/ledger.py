"""The clause form, at two sizes of history."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from app import write_history
from measure import PYTHON, Result, clean_env, ratio, report

from muster_tui.form import TYPING_PAUSE

# The least of several tries, in a process that has the scratch home as its own.
PROBE = """
import json, time, timeit
from muster.base.home import Home
from muster.detect.findings import findings_db
from muster.review.clauses.entries_items import draft_from_claim

home = Home.find()
with findings_db(home) as db:
    (turn,) = db.execute("SELECT id FROM episodes ORDER BY at DESC").fetchone()
form = draft_from_claim(home, turn)
typed = {field.name: field.value for field in form.fields}
typed |= {"when": "changing the invoice page", "dont": "say that it is fixed without running it"}
said = ({"instead": f"run pytest tests/test_{n}.py first"} for n in range(99))
form.aside(typed | next(said))
steps = (lambda: draft_from_claim(home, turn), lambda: form.aside(typed | next(said)))
print(json.dumps([min(timeit.repeat(step, timer=time.process_time, number=1)) for step in steps]))
"""


def run(scratch: Path) -> Iterator[Result]:
    def probe(home: Path) -> list[float]:
        printed = subprocess.check_output([PYTHON, "-c", PROBE], env=clean_env(home), cwd=home)
        return list(json.loads(printed))

    write_history(few := scratch / "few", 1_000)
    write_history(many := scratch / "many", 100_000)
    rounds = [[*probe(few), *probe(many)] for _ in range(5)]
    opening_few, _, opening, gates = map(median, zip(*rounds, strict=True))
    yield ratio("Open the clause form, 100,000 turns / 1,000 turns", opening, opening_few, 2)
    measure = "The gates at 100,000 turns / the pause in typing that starts them"
    yield ratio(measure, gates, TYPING_PAUSE, 1)


if __name__ == "__main__":
    report(run)
