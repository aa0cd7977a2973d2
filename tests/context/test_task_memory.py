import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from muster.context.task_memory import MEMORY, STEPS, add_to_task, read_task
from support.hooks import write


@pytest.fixture
def shop(home, monkeypatch):
    subprocess.run(["git", "init", "--quiet", "shop"], check=True)
    monkeypatch.chdir(home.user / "shop")
    return home.user / "shop"


def test_a_task_is_written_in_the_documented_shape_and_stays_out_of_git(
    shop, muster, clock, monkeypatch
):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")
    (shop / "db").mkdir()
    monkeypatch.chdir(shop / "db")
    muster("task", "start", "--issue", 42)
    muster("task", "step", "Added it", "--file", "7.sql", "--file", "../db/7.sql")
    muster("task", "step", "Added it")
    muster("task", "decision", "Use token ghp_" + "a1B2" * 9)

    assert json.loads((shop / MEMORY).read_text()) == {
        "session_id": "s1",
        "issue_number": 42,
        "started_at": "2026-12-21T12:00:00+00:00",
        "updated_at": "2026-12-21T12:00:00+00:00",
        "completed_steps": ["Added it"],
        "decisions": ["Use token [redacted]"],
        "files_modified": ["db/7.sql"],
    }
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""
    assert "Changed: db/7.sql" in muster("task", "show").stdout


def test_another_tools_keys_spelling_and_shapes_are_kept(shop, muster):
    theirs = {"completedSteps": "One", "decisions": [{"what": "é"}], "retries": {"n": "\ud800"}}
    write(shop / MEMORY, json.dumps(theirs))
    muster("task", "step", "Two")

    fields = muster("task", "show", "--json").json["task"]
    assert fields.items() >= (theirs | {"completedSteps": ["One", "Two"]}).items()
    assert 'Decided: {"what": "é"}' in muster("context").stdout


def test_a_finished_or_old_task_stops_loading(shop, muster, clock):
    muster("task", "start", "--issue", 1, "--task", write(shop / "issue.md", "The first issue"))
    clock.advance(days=6)
    assert "The first issue" in muster("context").stdout
    clock.advance(days=1)
    assert muster("context").stdout == ""
    assert "last written 7 days ago" in muster("context", "--explain").stdout

    muster("task", "step", "Came back to it")
    assert "Came back to it" in muster("context").stdout
    muster("task", "finish")
    assert muster("context").stdout == ""
    assert "is finished" in muster("task", "step", "More", code=1).stderr
    muster("task", "start", "--issue", 2)
    assert muster("context").stdout.endswith("session.json\n> Issue 2 is under way.\n")
    assert "first issue" not in muster("context").stdout


def test_starting_again_never_loses_open_work(shop, muster):
    muster("task", "start", "--issue", 1)
    muster("task", "step", "One")
    assert "carries on" in muster("task", "start", "--issue", 1).stderr
    assert "issue 1 is still open" in muster("task", "start", "--issue", 2, code=1).stderr
    assert read_task(shop).entries(STEPS) == ["One"]


def test_parallel_writers_lose_no_step(shop):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: add_to_task(shop, STEPS, f"step {number}"), range(12)))
    assert len(read_task(shop).entries(STEPS)) == 12


@pytest.mark.parametrize("saved", ["{ broken", "[]"])
def test_a_file_that_cannot_be_read_is_never_overwritten(shop, muster, saved):
    write(shop / MEMORY, saved)
    assert "session.json:1" in muster("task", "start", code=1).stderr
    assert (shop / MEMORY).read_text() == saved


@pytest.mark.parametrize("link", [".agent-memory", ".agent-memory/.lock", MEMORY])
def test_nothing_is_written_through_a_link(home, shop, muster, link):
    outside = write(home.user / "outside" / "file", "{}")
    (shop / link).parent.mkdir(exist_ok=True)
    (shop / link).symlink_to(outside.parent if link == ".agent-memory" else outside)
    assert "leads out of" in muster("task", "step", "One", code=1).stderr
    assert [path.read_text() for path in outside.parent.iterdir()] == ["{}"]


def test_the_task_at_hand_can_be_piped_in(shop, muster):
    muster("task", "start", "--task", "-", stdin="Mend the total\r\n")
    assert "> Mend the total" in muster("context").stdout
