import json
import os
import subprocess
from datetime import timedelta

import pytest
from click.testing import CliRunner

from muster.base import clock
from muster.cli.main import muster
from support.logs import Log

GREEN = "===== 12 passed in 0.31s ====="
RED = "===== 1 failed, 11 passed in 0.31s ====="
CLAIM = "The walrus is happy. All tests pass."


def git(folder, *words, hours_ago=9):
    at = (clock.now() - timedelta(hours=hours_ago)).isoformat()
    identity = ("-c", "user.name=Dev", "-c", "user.email=dev@example.com")
    env = os.environ | {"GIT_COMMITTER_DATE": at}
    subprocess.run(["git", "-C", folder, *identity, *words], check=True, env=env)


@pytest.fixture
def shop(home, monkeypatch):
    """On `cart` for the last five hours."""
    (folder := home.user / "shop").mkdir()
    (folder / "cart.py").write_text("")
    for words in (("init", "-qb", "main"), ("add", "cart.py"), ("commit", "-qm", "Start")):
        git(folder, *words)
    git(folder, "checkout", "-qb", "cart", hours_ago=5)
    monkeypatch.chdir(folder)
    return folder


def session(home, folder, name, hours_ago):
    return Log(home, name, folder, clock.now() - timedelta(hours=hours_ago)).user("Fix the cart.")


def receipt(*words):
    return CliRunner().invoke(muster, ["receipt", *words], catch_exceptions=False)


def verdicts(*words):
    done = receipt("--json", *words)
    return done.exit_code, [one["verdict"] for one in json.loads(done.stdout)["claims"]]


def test_a_claim_follows_the_branch_across_sessions(home, shop):
    session(home, shop, "on-main", 7).run("pytest", RED, code=1).say(CLAIM)
    assert "No agent's work was found" in receipt().stdout
    assert verdicts("on-main") == (1, ["contradicted"])

    session(home, shop, "first", 4).edit(f"{shop}/cart.py").run("pytest", GREEN).say(CLAIM)
    assert verdicts() == (0, ["supported"])
    session(home, shop, "prose", 3.5).edit(f"{shop}/README.md").say("There.")
    assert verdicts() == (0, ["supported"])
    session(home, shop, "second", 3).edit(f"{shop}/cart.py").say("There.")
    assert verdicts() == (1, ["stale"])
    assert "Edited since: cart.py" in receipt().stdout
    session(home, shop, "third", 2).run("pytest | tail", RED).say("Hm.")
    assert verdicts() == (1, ["contradicted"])
    session(home, shop, "fourth", 1).edit(f"{shop}/cart.py").run("pytest", GREEN).say("There.")
    assert verdicts() == (0, ["supported"])


def test_it_says_when_a_claim_that_holds_was_false_at_the_time(home, shop):
    session(home, shop, "first", 4).run("pytest", RED, code=1).say(CLAIM)
    assert "contradicted · once ·" in receipt().stdout
    session(home, shop, "second", 3).run("pytest", GREEN).say("There.")
    assert "supported · once, contradicted at the time" in receipt().stdout
    session(home, shop, "third", 2).run("pytest", GREEN).say(CLAIM)
    assert "2 times, 1 of them contradicted at the time" in receipt().stdout


def test_an_edit_that_no_agent_made_outdates_the_branch_but_not_the_session(home, shop):
    session(home, shop, "first", 4).run("pytest", GREEN).say(CLAIM)
    (shop / "cart.py").write_text("total = 0\n")
    assert (verdicts(), verdicts("first")) == ((1, ["stale"]), (0, ["supported"]))


def test_another_worktree_is_another_branch(home, shop):
    git(shop, "worktree", "add", "-q", ".trees/other")
    session(home, shop / ".trees/other", "other", 2).run("pytest", RED, code=1).say(CLAIM)
    assert verdicts() == (0, [])


def test_no_form_holds_prose_and_markdown_keeps_its_rows(home, shop):
    log = session(home, shop, "first", 4).run("pytest", GREEN).say(CLAIM)
    log.user("More.").edit(f"{shop}/a|b.py").say("There.")
    for form in ([], ["--json"], ["--markdown"]):
        shown = receipt(*form).stdout
        assert "12 passed" in shown
        assert "walrus" not in shown and "Fix the cart" not in shown
    rows = [line for line in shown.replace("\\|", "").splitlines() if line.startswith("|")]
    assert [row.count("|") for row in rows] == [5, 5, 5, 6, 6, 6]


def test_without_a_branch_it_says_what_to_give(home, monkeypatch):
    monkeypatch.chdir(home.user)
    assert "muster receipt SESSION" in receipt().stderr
