"""A SpecStory export that names no session, beside the agent's own log."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from muster.decisions.record import Answer, decide, latest
from muster.history.roll import read_roll
from muster.mine.mining import mine
from support.hooks import write
from support.logs import Log, imported
from support.recordings import recording

EXPORT = re.sub("<!-- cursor Session.*", "", next(recording("specstory").glob("*.md")).read_text())
BEGAN = datetime(2026, 12, 1, 9, 0, 20, tzinfo=UTC)
ANSWER = "Fixed. The total is correct now.\n\n---\n\nRefresh the page and try it."
REPLY = "still broken, the page shows the old total"


def own_log(home, hours=0, answer=ANSWER, reply=REPLY):
    log = Log(home, at=BEGAN + timedelta(hours=hours))
    return log.user("The cart total is off by one. Please fix it.").say(answer).user(reply)


@pytest.fixture
def export(tmp_path):
    return write(tmp_path / ".specstory/history/2026-12-01-cart.md", EXPORT)


@pytest.mark.parametrize(
    ("differences", "sessions"),
    [
        ({}, 1),
        ({"hours": 5}, 1),
        ({"answer": "Done."}, 1),
        ({"hours": 5, "answer": "Done."}, 2),
        ({"reply": "Thanks"}, 2),
    ],
)
def test_it_is_stored_once_if_it_is_the_same_conversation(home, export, differences, sessions):
    assert mine(home, [export, own_log(home, **differences).path]).sessions == sessions


def test_a_log_that_comes_later_takes_its_place_and_its_verdicts(home, export):
    mine(home, [export])
    decide(home, "Judged", Answer("claim", imported(home, export)[1][0].id, "caught"))

    first, _ = own_log(home).mine()

    assert first.id in latest(home, "claim")
    assert list(read_roll(home).sessions) == ["s1"]
    write(export, f"{EXPORT}\nMore.\n")
    assert {turn.session for turn in imported(home, export)[1]} == {"s1"}
