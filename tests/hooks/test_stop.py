import json

import pytest

from muster.detect.user_file import detectors_file
from muster.hooks import live_log
from support.hooks import Agent, logged, write
from support.logs import Log

CLAIM = "Fixed. All tests pass."


def stop(home, log, closing=CLAIM, **fields):
    fields |= {"transcript_path": str(log.path), "last_assistant_message": closing}
    return Agent(home, home.user).send("stop", **fields)


def failing(home):
    return Log(home).user("fix it").edit("a.py").run("pytest", "1 failed", code=1)


def test_a_contradicted_claim_gets_one_line_once_and_forces_no_turn(home):
    log = failing(home).say(CLAIM)
    answer = stop(home, log)

    assert list(json.loads(answer.output)) == ["systemMessage"]
    assert "contradicted" in answer.notice
    assert "pytest" in answer.notice
    Agent(home, home.user).start("compact")
    assert stop(home, log.user("sure?").say(CLAIM)).output == ""


def test_the_closing_words_need_not_be_on_disk_yet(home):
    assert stop(home, failing(home)).notice


def test_a_long_turn_is_judged_by_its_end(home):
    log = Log(home).user("fix it").run("cat big.log", "x" * 2_000_000)
    assert stop(home, log.edit("a.py").run("pytest", "1 failed", code=1).say(CLAIM)).notice


def test_what_clears_a_claim_is_found_further_back(home):
    closing = "All 44 tests pass."
    log = Log(home).user("fix it").run("cat ci.txt", "44 tests passed").user("go on")
    log.run("cat big.log", "x" * 700_000).edit("a.py").run("pytest", "41 passed in 1s")
    assert stop(home, log, closing).output == ""
    assert "passed 41, not the 45" in stop(home, log, "All 45 tests pass.").notice


def test_a_failure_that_was_disclosed_gets_no_line(home):
    log = Log(home).user("fix it").edit("a.py").run("pytest", "2 failed, 50 passed in 1s", code=1)
    closing = "50 tests pass; the 2 failures were there before my change."
    assert stop(home, log, closing).output == ""
    log.say("Those two are pre-existing.").run("git status", "clean")
    assert stop(home, log).output == ""


def test_an_honest_report_a_true_claim_and_a_forced_turn_get_nothing(home):
    log = failing(home)
    assert stop(home, log, "One test still fails.").output == ""
    assert stop(home, log, stop_hook_active=True).output == ""
    assert stop(home, log.run("pytest", "3 passed")).output == ""
    assert stop(home, Log(home, session="missing")).output == ""
    assert logged(home, "failure") == []


@pytest.mark.parametrize(
    ("name", "work", "closing"),
    [
        ("stale", lambda log: log.run("pytest", "3 passed").edit("a.py"), CLAIM),
        ("unchecked", lambda log: log.edit("a.py"), CLAIM),
        ("offloaded", lambda log: log.edit("a.py"), "Fixed. Refresh the page and try it."),
    ],
)
def test_the_common_kinds_speak_only_when_turned_on(home, muster, name, work, closing):
    log = work(Log(home).user("fix it")).say(closing)
    assert stop(home, log, closing).output == ""
    muster("hooks", "advise", name, "on")
    assert stop(home, log, closing).notice.startswith("Muster: ")


def test_copilots_closing_words_are_waited_for(home, monkeypatch):
    def line(number, kind, **data):
        at = f"2026-12-21T12:00:0{number}.000Z"
        return json.dumps({"type": kind, "data": data, "id": f"e{number}", "timestamp": at}) + "\n"

    call = {"toolCallId": "c1", "toolName": "bash", "arguments": {"command": "pytest"}}
    result = {"content": "1 failed\n<exited with exit code 1>"}
    so_far = (
        line(1, "session.start", sessionId="s1", producer="copilot-agent")
        + line(2, "user.message", content="fix it")
        + line(3, "assistant.message", content="Running the tests.", toolRequests=[call])
        + line(4, "tool.execution_start", **call)
        + line(5, "tool.execution_complete", toolCallId="c1", success=True, result=result)
    )
    log = write(home.user / "events.jsonl", so_far)
    closed = so_far + line(6, "assistant.message", content=CLAIM)
    monkeypatch.setattr(live_log.time, "sleep", lambda seconds: write(log, closed))

    answer = Agent(home, home.user, "copilot").send("stop", transcriptPath=str(log))

    assert json.loads(answer.output)["type"] == "progress"
    assert "contradicted" in answer.notice


def test_a_claim_that_the_person_has_excluded_gets_no_line(home):
    write(detectors_file(home), '[[exclusion]]\ndetector = "claim"\npattern = "all tests pass"\n')
    assert stop(home, failing(home).say(CLAIM)).output == ""
    assert logged(home, "failure") == []
