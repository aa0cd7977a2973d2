"""The newest logs first, in worker processes, give what one pass in one process gives."""

import json
import os
import random
import shutil
from datetime import timedelta

import pytest

from muster.base import workers
from muster.history import importer, store
from muster.mine.mining import mine
from support.logs import Log

TABLES = ("sessions", "turns", "calls", "hits", "claims", "episodes", "failed_calls", "tallies")
HABIT = "the build is still broken, look at it"
MISSING = "cat: totals.py: No such file or directory"


def subagent_beside(log):
    helper = Log(log.home, "agent-1", at=log.at)
    helper.session, call = log.session, {"type": "tool_use", "id": "toolu_of_the_subagent"}
    call |= {"name": "Bash", "input": {"command": "git stash"}}
    return helper.record("assistant", message={"content": [call]}, isSidechain=True, uuid="aside")


def write_logs(home, clock):
    def log(name, folder="/work/shop"):
        return Log(home, name, folder, at=clock.now - timedelta(days=30, hours=-len(logs)))

    logs = []
    source = log("source").user("Fix the total.").run("cat totals.py", MISSING, code=1)
    source.edit("cart.py").say("Fixed the total.").user("The total is still wrong.")
    source.run("git push", "To github.com:acme/shop.git").say("Fixed it.")
    fork = log("fork").raw(source.path.read_bytes().replace(b'Id": "source"', b'Id": "fork"'))
    source.user("Have a subagent run the tests.")
    helper = subagent_beside(source)
    source.say("They pass.").user("Thanks.").say("Anything else?")
    logs += [source, fork, helper]
    for n in range(3):
        logs.append(log(f"habit{n}").user(HABIT).say("Looking."))
    logs.append(log("answered").user("Fix the build.").edit("Makefile").say("Fixed the build."))
    logs[-1].user(HABIT).say("Looking.")
    logs.append(log("worktree", "/tmp/gone").user("Ship it.").run("git stash"))
    logs[-1].run("git push", "To github.com:acme/shop.git").say("Pushed.")
    return logs


def stored(home):
    with store.history_db(home) as db:
        rows = {t: [dict(row) for row in db.execute(f"SELECT * FROM {t}")] for t in TABLES}
        rows["firings"] = [dict(row) for row in db.execute("SELECT * FROM firings")]
    counters = dict.fromkeys(["n", "revision", "found"])
    return {t: sorted(json.dumps(row | counters) for row in rows[t]) for t in rows}


@pytest.mark.parametrize("seed", range(6))
def test_the_result_does_not_depend_on_the_order(home, clock, monkeypatch, seed):
    logs = write_logs(home, clock)
    mine(home)
    expected = stored(home)
    assert all(expected.values())
    shutil.rmtree(home.data)

    random.Random(seed).shuffle(logs)
    for age, log in enumerate(logs):
        os.utime(log.path, (1e9 - age, 1e9 - age))
    monkeypatch.setattr(importer, "_waves", _one_by_one)
    monkeypatch.setattr(importer, "_ROWS_A_COMMIT", 1)
    if not seed:
        monkeypatch.setattr(importer, "WORTH_WORKERS", 0)
        monkeypatch.setattr(workers, "cores", lambda: 2)
    mine(home, on_findings=lambda: None)
    assert stored(home) == expected


def test_a_subagents_calls_wait_for_a_turn_that_a_later_wave_brings(home, monkeypatch):
    log = Log(home).user("Tidy up.").say("Done.")
    mine(home)
    subagent_beside(log.user("Have a subagent run the tests."))
    os.utime(log.say("Started.").path, (1e9, 1e9))
    monkeypatch.setattr(importer, "_waves", _one_by_one)
    mine(home, on_findings=lambda: None)
    assert [len(turn.calls) for turn in log.turns()] == [0, 1]


def _one_by_one(files):
    return [[file] for file in sorted(files, key=lambda file: -file.modified)] or [[]]


def sessions_after_each_wave(home, monkeypatch):
    monkeypatch.setattr(importer, "FIRST_WAVE", 1)
    for n in range(10, 30):
        log = Log(home, f"s{n}").user("Fix it.").say("Fixed.").user("Still broken.")
        os.utime(log.path, (1e9 + n, 1e9 + n))
    seen = []

    def look():
        with store.history_db(home) as db:
            seen.append(sorted(row[0] for row in db.execute("SELECT session FROM episodes")))

    assert mine(home, on_findings=look).sessions == 20
    return seen


def test_the_newest_sessions_are_examined_before_the_rest_are_read(home, monkeypatch):
    first, second, *_ = sessions_after_each_wave(home, monkeypatch)
    assert (first, second) == (["s29"], ["s27", "s28", "s29"])


def test_with_an_excluded_project_nothing_shows_until_all_is_grouped(home, configure, monkeypatch):
    configure('[history]\nexclude = ["secret"]')
    assert sessions_after_each_wave(home, monkeypatch) == []
