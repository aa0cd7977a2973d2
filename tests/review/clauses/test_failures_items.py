import sqlite3

import pytest

from muster.review.clauses import entries_items as clauses
from muster.review.clauses import failures_items as clause_failures
from muster.review.item import Urgency
from support.ledgers import Project, press, submit, values
from support.logs import Log


@pytest.fixture
def shop(home, clock):
    return Project(home)


def stumble(shop, session):
    log = Log(shop.home, session, shop.folder).user("Check the totals")
    log.run("pytest tests/test_quokka.py", "bash: pytest: command not found", code=127)
    log.run("uv run pytest tests/test_quokka.py", "4 passed in 0.1s").say("Four pass.").mine()


def test_a_failure_in_two_sessions_becomes_a_clause_and_is_watched_for(home, shop, clock):
    stumble(shop, "monday")
    assert clause_failures.items(home) == []
    stumble(shop, "tuesday")
    form = press(clause_failures.items(home)[0], "y")
    assert values(form)["instead"] == "run it as `uv run pytest`"
    submit(form).accept()
    assert "- [L1] (seen 2x)" in shop.path.read_text()
    assert "quokka" not in "".join(sqlite3.connect(home.decisions_db).iterdump())

    clock.advance(days=1)
    stumble(shop, "wednesday")
    assert clause_failures.items(home) == []
    assert "came back 1 time" in clauses.items(home)[0].title


def test_a_dismissed_failure_is_not_offered_again(home, shop):
    for session in ("monday", "tuesday"):
        stumble(shop, session)
    press(clause_failures.items(home)[0], "n")
    assert clause_failures.items(home) == []


def test_the_command_lists_recurring_failures_and_proposes_from_one(home, shop, muster):
    for session in ("monday", "tuesday"):
        stumble(shop, session)
    (failure,) = muster("ledger", "draft", "--json").json["failures"]
    assert muster("ledger", "draft", failure["id"]).stdout == "P1\n"
    assert "already led to proposal P1" in muster("ledger", "draft", failure["id"], code=1).stderr


def test_today_gets_a_failure_after_three_sessions_but_no_slip_of_the_folder(home, shop):
    def on_today():
        return [x.title for x in clause_failures.items(home) if x.urgency < Urgency.NONE]

    for number in range(4):
        log = Log(home, f"lost-{number}", shop.folder).user("Build it")
        log.run("make docs", "make: *** No rule to make target 'docs'.", code=2)
        log.run("cd site && make docs", "built").say("Built.").mine()
    for session in ("monday", "tuesday"):
        stumble(shop, session)
    assert (len(clause_failures.items(home)), on_today()) == (2, [])
    stumble(shop, "wednesday")
    assert [title[:18] for title in on_today()] == ["3 sessions: pytest"]
