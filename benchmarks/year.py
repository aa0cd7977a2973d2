"""A year of decisions against none, on the same history: keys, commands and hooks."""

import json
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from measure import MUSTER, PYTHON, Cost, Result, clean_env, cost, ratio, report, side_by_side

from app import PROBE, until_drawn, write_history

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from muster.base import clock
from muster.base.home import Home
from muster.decisions.precision import LABELS_NEEDED, Judgement, label_answer
from muster.decisions.record import Answer, decide, undo
from muster.detect.episodes.episode import episodes
from muster.detect.findings import findings_db, turns_hit
from muster.detect.sample import Sample
from muster.ledger.changes import lifecycle
from muster.review.panes import KINDS
from muster.triage.verdicts import JUDGEMENTS
from support import hooks
from support.ledgers import MIGRATION, Project

DECISIONS = 9_000
MIX = {"verdict": 38, "label": 25, "tomorrow": 27, "clause edit": 5, "undo": 5}
"""In a hundred decisions."""
TURNS = 100_000


def live_a_year(home: Home, shop: Project) -> None:
    """Up to yesterday, so that today's queue is as full as in a home with no decisions."""
    with findings_db(home) as db:
        versions, unjudged = Sample(home, db).versions, episodes(db)[20:]
        hits = [(name, turn) for name in versions for turn in turns_hit(db, name)[40:]]
    chance, first = random.Random(0), clock.midnight() - timedelta(days=365)
    drawn = dict.fromkeys(versions, 0)

    def label(name: str, turn: str, judgement: Judgement) -> Answer:
        drawn[name] += 1
        counts = drawn[name] <= 2 * LABELS_NEEDED
        return label_answer(name, turn, judgement, version=versions[name], drawn=counts, fired=True)

    for number, kind in enumerate(chance.choices([*MIX], [*MIX.values()], k=DECISIONS)):
        said = chance.choices([*JUDGEMENTS], [7, 2, 1])[0]
        with clock.stopped_at(first + timedelta(days=365 * number / DECISIONS)):
            if kind == "verdict":
                turn = unjudged.pop().id
                decide(home, kind, Answer("claim", turn, said), label("refuted", turn, JUDGEMENTS[said]))
            elif kind == "label":
                decide(home, kind, label(*chance.choice(hits), JUDGEMENTS[said]))
            elif kind == "tomorrow":
                decide(home, kind, Answer(kind, f"item {number}", chance.choice(KINDS)))
            elif kind == "clause edit":
                clause = shop[f"L{chance.randint(1, 10)}"]
                lesson = replace(clause.entry.lesson, instead=f"add migration {number} on top")
                lifecycle.reword(home, clause, lesson, clause.cues).apply(home)
            elif number > 100:  # never one of the ten clauses
                undo(home)


def furnish(user: Path) -> tuple[Home, Project]:
    home = Home.find(clean_env(user))
    shop = Project(home)
    for number in range(10):
        shop.add(replace(MIGRATION, when=f"migration {number} has been applied"))
    return home, shop


def commands(home: Home) -> dict[str, partial[Cost]]:
    installed, shop = hooks.install(home, "claude"), home.user / "shop"

    def hook(event: str, **fields: str) -> Cost:
        session = f"s{random.random()}"  # a new one, so that nothing was said already
        sent = json.dumps(hooks.payload("claude", event, shop, session=session, **fields))
        return cost(["sh", "-c", installed[event]], home.user, stdin=sent)

    def undo_one() -> Cost:
        decide(home, "tomorrow", Answer("tomorrow", "item", KINDS[0]))
        return cost([MUSTER, "undo"], home.user)

    return {
        "muster report": partial(cost, [MUSTER, "report"], home.user),
        "muster undo": partial(undo_one),
        "muster statusline": partial(cost, [MUSTER, "statusline"], home.user),
        "The session-start hook": partial(hook, "start"),
        "The prompt hook": partial(hook, "prompt", prompt="Change the applied migration"),
        "The stop hook": partial(hook, "stop", last_assistant_message="Fixed. All tests pass."),
        "The first frame": partial(until_drawn, [MUSTER], home.user, "claims look false"),
        "The whole of Today": partial(until_drawn, [MUSTER], home.user, "items, about"),
    }


def compare(none: Home, year: Home) -> Iterator[Result]:
    few, many = commands(none), commands(year)
    for name in few:
        costs = side_by_side({"none": few[name], "year": many[name]}, rounds=7)
        yield ratio(f"{name}, 9,000 decisions / none", costs["year"].cpu, costs["none"].cpu, 1.5)
    keys = [
        json.loads(subprocess.check_output([PYTHON, PROBE], env=home.env, cwd=home.user))
        for home in (year, none)
    ]
    for key in keys[0]:
        medians = (statistics.median(costs[key]) for costs in keys)
        yield ratio(f"{key}, 9,000 decisions / none", *medians, 1.5)


def run(scratch: Path) -> Iterator[Result]:
    write_history(scratch / "none", TURNS)
    shutil.copytree(scratch / "none", scratch / "year")
    cost([MUSTER, "mine"], scratch / "year")
    (none, _), (year, shop) = furnish(scratch / "none"), furnish(scratch / "year")
    live_a_year(year, shop)
    yield from compare(none, year)


if __name__ == "__main__":
    report(run)
