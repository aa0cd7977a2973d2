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

from app import PROBE, until_drawn, write_history
from measure import MUSTER, PYTHON, Cost, Result, clean_env, cost, ratio, report, side_by_side

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from muster.base import clock
from muster.base.database import writing
from muster.base.home import Home
from muster.decisions.precision import LABELS_NEEDED, label_answer
from muster.decisions.record import Answer, add_decision, decide, decisions_db, turn
from muster.detect.episodes.episode import episodes
from muster.detect.findings import findings_db, turns_flagged
from muster.detect.sample import Sample
from muster.ledger.confirmations import confirmed
from muster.review.panes import KINDS
from muster.triage.verdicts import JUDGEMENTS
from support import hooks
from support.ledgers import MIGRATION, Project

DECISIONS = 9_000
MIX = {"verdict": 38, "label": 25, "tomorrow": 27, "clause edit": 5, "undo": 5}
"""In a hundred decisions."""
TURNS = 100_000


def live_a_year(home: Home) -> None:
    """Up to yesterday, so that today's queue is as full as in a home with no decisions."""
    chance, first = random.Random(0), clock.midnight() - timedelta(days=365)
    kinds = chance.choices([*MIX], [*MIX.values()], k=DECISIONS)
    clauses = list(confirmed(home).values())
    with findings_db(home) as db:
        versions, unjudged = Sample(home, db).versions, episodes(db)[20:][: kinds.count("verdict")]
        hits = [(name, hit) for name in versions for hit in sorted(turns_flagged(db, name))]
    drawn = dict.fromkeys(versions, 0)

    def label(name: str, hit: str, said: str) -> Answer:
        drawn[name] += 1
        counts = drawn[name] <= 2 * LABELS_NEEDED
        judgement = JUDGEMENTS[said]
        return label_answer(name, hit, judgement, version=versions[name], drawn=counts, fired=True)

    def given(kind: str) -> list[Answer]:
        said = chance.choices([*JUDGEMENTS], [7, 2, 1])[0]
        if kind == "verdict":
            claim = unjudged.pop().id
            return [Answer("claim", claim, said), label("refuted", claim, said)]
        if kind == "label":
            return [label(*chance.choice(hits), said)]
        if kind == "tomorrow":
            return [Answer(kind, f"item {chance.random()}", chance.choice(KINDS))]
        return [chance.choice(clauses).answer()]

    last = 0
    with decisions_db(home) as db, writing(db):
        for number, kind in enumerate(kinds):
            with clock.stopped_at(first + timedelta(days=365 * number / DECISIONS)):
                if kind != "undo":
                    last = add_decision(home._replace(in_app=True), db, kind, given(kind))
                elif last:
                    turn(home._replace(in_app=True), db, last, stands=False)


def furnish(user: Path) -> Home:
    home = Home.find(clean_env(user))
    shop = Project(home)
    for number in range(10):
        shop.add(replace(MIGRATION, when=f"migration {number} has been applied"))
    return home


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
    none, year = furnish(scratch / "none"), furnish(scratch / "year")
    live_a_year(year)
    yield from compare(none, year)


if __name__ == "__main__":
    report(run)
