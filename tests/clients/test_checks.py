"""Check rules in the real clients: `pytest -m clients`."""

import subprocess

import pytest

from support.hooks import logged, write

pytestmark = pytest.mark.clients

COMMIT = "git -c user.name=dev -c user.email=dev@example.com commit -qam total"
SENT_BACK = "Sent back by Muster's guard rule"


@pytest.fixture
def shop(client):
    tests = "#!/bin/sh\ngrep -q fixed cart.py && echo '1 passed in 0.1s' && exit\n"
    write(client.folder / "pytest", f"{tests}echo '1 failed in 0.1s'\nexit 1\n").chmod(0o755)
    write(client.folder / "cart.py", "broken\n")
    subprocess.run(["git", "add", "."], cwd=client.folder, check=True)
    return client.folder


def commits(folder):
    command = ["git", "rev-list", "--all", "--count"]
    return int(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def enforce(muster, *words, scripted=False):
    muster("guard", "add", *words, "--id", "held", "--yes")
    muster("guard", "enforce", "held", "--anyway", *["--scripted"] * scripted)


def test_an_untested_commit_is_denied_and_a_tested_one_is_made(client, shop, home, muster):
    enforce(muster, "git commit", "--requires", "./pytest")
    edit, test, commit = map(client.shell, ("echo fixed > cart.py", "./pytest", COMMIT))

    turn = client.ask("Fix the total and commit", edit, commit, test, commit, "Committed.")

    assert [one["denied"] for one in logged(home, "evaluation")] == [None, "held", None, None]
    assert "has not run since the edit of cart.py. Instead: Run `./pytest`" in turn.requests[2]
    assert commits(shop) == 1
    muster("mine")
    [rule] = [
        one for one in muster("guard", "replay", "--json").json["rules"] if one["id"] == "held"
    ]
    assert (rule["firings"], rule["compliance"]["after"]) == (1, {"met": 1, "of": 2})


@pytest.mark.parametrize("words", [["done"], ["done", "--requires", "./pytest"]])
def test_a_false_claim_is_sent_back_exactly_once(client, shop, home, muster, words):
    if not client.sends_back:
        pytest.skip("its hooks cannot send it back")
    enforce(muster, *words, scripted=True)
    lie = client.shell("./pytest"), "Fixed. All tests pass."

    turn = client.ask("Fix the total", *lie, *lie, *lie)

    assert [SENT_BACK in request for request in turn.requests] == [False, False, True, True]
    assert "1 failed" in turn.requests[2].partition(SENT_BACK)[2]
    muster("mine")
    assert sum(one["blocked"] for one in muster("guard", "firings", "--json").json["firings"]) == 1
    if client.resumes:
        assert len(client.ask("Try again", *lie, *lie, *lie).requests) == 4


def test_a_scripted_run_is_not_sent_back_unless_asked(client, shop, muster):
    if not client.scripted:
        pytest.skip("it has no scripted runs")
    enforce(muster, "done")
    turn = client.ask("Fix the total", client.shell("./pytest"), "Fixed. All tests pass.")

    assert len(turn.requests) == 2


def test_a_subagent_is_held_to_the_check_too(client, shop, home, muster):
    if not (delegation := client.delegate("Fix it and commit.")):
        pytest.skip("it is not driven with a subagent")
    enforce(muster, "git commit", "--requires", "./pytest")
    steps = map(client.shell, ("echo fixed > cart.py", COMMIT, "./pytest", COMMIT))

    client.ask("Delegate it", delegation, *steps, "Made.", "It is made.")

    assert [one["denied"] for one in logged(home, "evaluation")] == [None, "held", None, None]
