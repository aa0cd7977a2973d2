import json
from datetime import timedelta
from itertools import permutations

import pytest
from tests.support.logs import Log, imported

from muster.base.home import Home
from muster.history import store
from support.recordings import recording


def fork_of(source, session, minutes, queued=False, restamped=False):
    fork = Log(source.home, session, at=source.at + timedelta(minutes=minutes))
    if queued:
        fork.record("queue-operation", operation="enqueue")
    for record in map(json.loads, source.path.read_text().splitlines()):
        if record["type"] != "queue-operation":
            record["sessionId"] = session
            record["timestamp"] = fork.at.isoformat() if restamped else record["timestamp"]
            fork.raw(json.dumps(record).encode() + b"\n")
    fork.parent = source.parent
    return fork


def stored_by_each_order(paths, tmp_path, monkeypatch):
    """What is stored by one import of them all, then by one import each, in every order."""
    for number, imports in enumerate([[paths], *([[p] for p in o] for o in permutations(paths))]):
        monkeypatch.setenv("MUSTER_HOME", str(tmp_path / str(number)))
        home = Home.find()
        for some in imports:
            _, turns = imported(home, *some)
        with store.history_db(home) as db:
            calls = sorted(map(tuple, db.execute("SELECT id, session, turn FROM calls")))
            yield sorted(store.sessions(db), key=lambda one: one.session), turns, calls


@pytest.mark.parametrize("how", [{}, {"queued": True}, {"restamped": True}], ids=str)
def test_copied_turns_belong_to_the_source_in_any_order_of_import(home, tmp_path, monkeypatch, how):
    source = Log(home, "z").user("fix it").run("pytest", "1 passed").say("Fixed.")
    fork = fork_of(source, "m", 5, **how).user("still broken").run("ls").say("Try now.")
    second = fork_of(fork, "a", 5, **how).user("good").say("Glad.")
    if how:  # with nothing to date a fork by, the first to go on is taken for the source
        source.at += timedelta(minutes=30)
    source.user("thanks").say("Welcome.")
    paths = [log.path for log in (source, fork, second)]
    first, *others = stored_by_each_order(paths, tmp_path, monkeypatch)
    assert [(turn.session, turn.position, turn.prompt) for turn in first[1]] == [
        ("a", 1, "good"),
        ("m", 1, "still broken"),
        ("z", 1, "fix it"),
        ("z", 2, "thanks"),
    ]
    assert others == [first] * 6


def test_a_codex_fork_finds_the_turn_it_answers_when_that_comes_later(tmp_path, monkeypatch):
    logs = sorted(recording("codex-paginated").glob("*.jsonl"))
    fork = next(path for path in logs if "01a2aba0-db10" in path.name)
    source = next(path for path in logs if path.name.endswith("8d5d-28356564a5cb.jsonl"))
    first, *others = stored_by_each_order([fork, source], tmp_path, monkeypatch)
    assert next(turn for turn in first[1] if turn.prompt == "Try another way").previous
    assert others == [first] * 2


def test_a_fork_that_added_nothing_leaves_no_second_count(home, muster):
    source = Log(home, "z").user("fix it").run("git stash").say("Fixed. All tests pass.")
    muster("mine", fork_of(source, "a", 5, queued=True).path)
    rates = muster("report", "--json").json["rates"]
    assert [s["session"] for s in muster("history", "list", "--json").json["sessions"]] == ["z"]
    assert [claim["session"] for claim in muster("claims", "--json").json["claims"]] == ["z"]
    assert [row["claimed"]["of"] for row in rates["project"]] == [1]
