import json
import subprocess
import sys

import pytest

from muster.setup.heartbeat import Heartbeat, review_opened, write_heartbeat
from support.hooks import Agent
from support.logs import Log


def night(home, clock, **facts):
    write_heartbeat(home, Heartbeat(clock.now, clock.now, whole=clock.now, **facts))


def test_urgent_items_show_until_the_review_is_opened_and_a_late_night_after(home, clock, muster):
    night(home, clock, urgent=3)
    assert muster("statusline").output == "Muster: 3 urgent\n"
    review_opened(home)
    assert muster("statusline").output == ""
    clock.advance(days=2)
    assert muster("statusline").output == "Muster: night late\n"
    night(home, clock, failed={"backup": "no disk"})
    assert muster("statusline").output == "Muster: night failed\n"


def test_a_contradicted_claim_shows_in_its_own_session_only(home, muster):
    claim = "Fixed. All tests pass."
    log = Log(home).user("fix it").edit("a.py").run("pytest", "1 failed", code=1).say(claim)
    Agent(home, home.user).send("stop", transcript_path=str(log.path), last_assistant_message=claim)

    def line(session):
        return muster("statusline", "--stdin", stdin=json.dumps({"session_id": session})).output

    assert (line("s1"), line("s2")) == ("Muster: 1 claim contradicted\n", "")


@pytest.mark.parametrize("sent", ["", "{", "[]", "3", '{"session_id": "../\\u0000"}'])
def test_other_input_costs_only_the_sessions_part(home, clock, muster, sent):
    night(home, clock, urgent=1)
    assert muster("statusline", "--stdin", stdin=sent).output == "Muster: 1 urgent\n"


def test_it_loads_nothing_heavy_and_writes_nothing(home):
    command = [sys.executable, "-X", "importtime", "-m", "muster", "statusline"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "muster.setup.heartbeat" in loaded
    assert not {"sqlite3", "rich", "textual", "yaml", "msgspec"}.intersection(loaded)
    assert not home.data.exists()
