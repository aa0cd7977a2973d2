import json
from datetime import timedelta

import pytest

from muster.base import clock
from muster.detect.evidence.weighing import weigh
from muster.hooks.dispatch import respond
from muster.hooks.event import Event
from muster.logs.turn import Outcome
from muster.setup.hooks import hook_status
from support.cursor import asked, ran, said, transcript
from support.hooks import ROOT_DELETE, Answer, install, logged, payload, repository
from support.logs import files_holding, imported

FAILED = "postToolUseFailure.exit1"


def send(home, event, installed_for="cursor", **fields):
    sent = json.dumps(payload("cursor", event, repository(home), **fields)).encode()
    return Answer("cursor", respond(Event(installed_for, event, home.env), sent))


def verdict(home):
    [turn] = imported(home)[1]
    return weigh([turn], {turn.id})[turn.id].verdict


def test_claude_codes_hook_denies_in_cursors_words_and_logs_once_with_the_project(home):
    for installed_for in ("claude", "cursor"):
        denied = send(home, "tool", installed_for, command=ROOT_DELETE, user_email="a@example.com")
        assert json.loads(denied.output)["permission"] == "deny"
    [record] = logged(home, "evaluation")
    assert (record["agent"], record["folder"]) == ("cursor", str(repository(home)))
    assert files_holding(home, "a@example.com") == []


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [(None, "unknown"), (FAILED, "contradicted"), ("postToolUse.Shell", "supported")],
)
def test_evidence_is_unknown_unless_the_hook_saw_the_outcome(home, recorded, expected):
    if recorded:
        send(home, "result", recording=recorded, command="pytest")
    transcript(home, asked("fix it"), ran("pytest"), said("All tests pass."))
    assert verdict(home) == expected


def test_an_edit_with_no_outcome_still_outdates_a_check(home):
    send(home, "result", command="pytest")
    edit = {"type": "tool_use", "name": "StrReplace", "input": {"path": "cart.py"}}
    edited = {"role": "assistant", "message": {"content": [edit]}}
    transcript(home, asked("fix it"), ran("pytest"), edited, said("All tests pass."))
    assert verdict(home) == "unknown"


def test_runs_are_paired_in_order_and_only_if_the_hook_saw_them_all(home):
    send(home, "result", recording=FAILED, command="make")
    send(home, "result", command="make")
    send(home, "result", recording=FAILED, command="ls")
    transcript(home, asked("go"), ran("make"), ran("ls"), ran("ls"), ran("make"))
    assert [(call.outcome, call.exit_code) for call in imported(home)[1][0].calls] == [
        (Outcome.FAILED, 1),
        *[(Outcome.NO_RESULT, None)] * 2,
        (Outcome.OK, 0),
    ]


def test_what_the_hook_kept_is_redacted_and_goes_with_a_forgotten_session(home, muster):
    token = "ghp_" + "a1B2" * 9
    send(home, "result", recording=FAILED, command="make", error_message=f"HERON {token}")
    transcript(home, asked("go"), ran("make"))
    assert (files_holding(home, token), files_holding(home, "HERON")) == ([], ["hook-log.jsonl"])
    muster("mine")
    muster("forget", "s1", "--yes")
    assert files_holding(home, "HERON") == []


def test_a_false_claim_is_sent_back_once_with_a_follow_up(home, muster):
    muster("guard", "add", "done", "--yes")
    rules = home.config / "guard-rules.json"
    rules.write_text(rules.read_text().replace('"shadow"', '"enforce"'))
    send(home, "result", recording=FAILED, command="pytest")
    log = str(transcript(home, asked("fix it"), ran("pytest"), said("All tests pass.")))
    first, second = (send(home, "stop", transcript_path=log).output for _ in range(2))
    assert "`pytest` failed" in json.loads(first)["followup_message"]
    assert second == ""


def test_a_brief_is_not_remembered(home, configure):
    (home.user / "vault").mkdir()
    configure('[vault]\nfolder = "~/vault"\n')
    task = {"type": "tool_use", "name": "Task", "input": {"prompt": "Remember: be brief."}}
    log = transcript(home, asked("go"), {"role": "assistant", "message": {"content": [task]}})
    for prompt in ("Remember: be brief.", "Remember: staging is on 8443"):
        send(home, "prompt", prompt=prompt, transcript_path=str(log))
    notes = "".join(note.read_text() for note in (home.user / "vault").rglob("*.md"))
    assert ("8443" in notes, "be brief" in notes) == (True, False)


def test_status_claims_nothing_for_cursor_until_a_call_comes_through_claude_codes_hooks(home):
    (home.user / ".cursor").mkdir()
    install(home, "claude")
    assert hook_status.status(home)["cursor"].state == "not set up"
    send(home, "tool", "claude")
    found = hook_status.status(home)
    assert found["cursor"].evidence.startswith("through Claude Code's hooks: checked")
    assert found["claude"].evidence.startswith("installed")


def test_a_session_that_called_no_hook_raises_the_alarm(home):
    install(home, "cursor")
    later = (clock.now() + timedelta(minutes=5)).strftime("%A, %b %d, %Y, %I:%M %p (UTC)")
    send(home, "tool", command="ls")
    transcript(home, asked("go", later), ran("ls"))
    imported(home)
    assert hook_status.status(home)["cursor"].state == "alive"
    transcript(home, asked("again", later), ran("ls"), session="s2")
    imported(home)
    assert hook_status.status(home)["cursor"].evidence.startswith("missed 1 shell command")


def test_a_firing_that_the_hook_and_the_transcript_both_have_counts_once(home, muster):
    transcript(home, asked("go"), ran(ROOT_DELETE))
    send(home, "tool", command=ROOT_DELETE, tool_use_id="a-call")
    muster("mine")
    assert sum(rule["firings"] for rule in muster("guard", "replay", "--json").json["rules"]) == 1
