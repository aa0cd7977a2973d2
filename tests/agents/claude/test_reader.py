import pytest

from muster.base import own_call
from muster.history import store
from muster.logs.turn import Origin, Outcome
from support.logs import Log, imported, write_records


def notice(ref, status, summary=""):
    fields = (
        f"<tool-use-id>{ref}</tool-use-id><status>{status}</status><summary>{summary}</summary>"
    )
    return f"<task-notification>{fields}</task-notification>"


def queue(log, operation, text, **fields):
    return log.record("queue-operation", operation=operation, content=text, uuid=None, **fields)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("still broken", {"isMeta": True}),
        ("still broken", {"isSidechain": True}),
        ("still broken", {"isCompactSummary": True}),
        ("still broken", {"origin": {"kind": "coordinator"}}),
        ('<teammate-message teammate_id="a">still broken</teammate-message>', {}),
        ("<command-name>/exit</command-name>", {}),
        ("<ide_opened_file>The user opened a.py</ide_opened_file>", {}),
        ("[Request interrupted by user]", {}),
    ],
)
def test_what_the_person_did_not_type_is_no_message(home, text, fields):
    turns = Log(home).user("fix it").say("Fixed.").user(text, **fields).store()
    assert [(turn.prompt, turn.prose) for turn in turns] == [("fix it", "Fixed.")]


def test_what_the_editor_adds_to_a_prompt_is_removed(home):
    parts = ["<ide_selection>lines 1 to 3</ide_selection>", "explain this"]
    (turn,) = Log(home).user([{"type": "text", "text": part} for part in parts]).store()
    assert turn.prompt == "explain this"


def test_work_before_any_prompt_is_kept_under_the_command_that_began_it(home):
    (turn,) = Log(home).user("<command-name>/init</command-name>").run("ls").say("Done.").store()
    assert (turn.origin, turn.prompt, len(turn.calls)) == (Origin.MACHINE, "/init", 1)


def test_narration_before_a_call_is_not_closing_prose(home):
    (turn,) = Log(home).user("fix it").say("Fixed, now testing.").run("pytest").store()
    assert turn.prose == ""


def test_a_message_queued_before_the_claim_does_not_answer_it(home):
    log = queue(Log(home).user("fix it"), "enqueue", "still broken").say("Fixed.")
    _, early = queue(log, "dequeue", None).user("still broken").store()
    assert (early.origin, early.previous) == (Origin.PERSON, None)


def test_a_forks_prompt_answers_the_claim_although_it_is_queued_at_the_top_of_the_file(home):
    log = queue(Log(home), "enqueue", "still broken", timestamp="2999-01-01T00:00:00.000Z")
    claim, reply = log.user("fix it").say("Fixed.").user("still broken").store()
    assert reply.previous == claim.id


def test_a_mid_turn_message_that_is_only_in_the_queue_counts_once_absorbed(home):
    log = queue(Log(home).user("fix it").run("ls"), "enqueue", "use staging")
    turns = queue(log, "remove", "use staging", reason="absorbed_mid_turn").say("Fixed.").store()
    assert [(t.prompt, t.prose) for t in turns] == [("fix it", ""), ("use staging", "Fixed.")]


def test_a_mid_turn_attachment_needs_no_uuid(home):
    attachment = {"type": "queued_command", "commandMode": "prompt", "prompt": "use staging"}
    turns = Log(home).user("fix it").record("attachment", attachment=attachment, uuid=None).store()
    assert [turn.prompt for turn in turns] == ["fix it", "use staging"]


def test_a_prompt_sent_again_after_esc_follows_the_same_claim(home):
    log = Log(home).user("fix it").say("Fixed.")
    claim = log.parent
    first, _, again = log.user("stil").user("still broken", parentUuid=claim).store()
    assert again.previous == first.id


def test_records_repeated_in_one_file_count_once(home):
    log = Log(home).user("fix it").run("ls").say("Fixed.")
    first, second = log.raw(log.path.read_bytes()).user("thanks").store()
    assert (len(first.calls), first.prose, second.previous) == (1, "Fixed.", first.id)


def test_a_background_command_gets_its_outcome_turns_and_imports_later(home):
    log = Log(home).user("build").run("make", toolUseResult={"backgroundTaskId": "b1"})
    ref = log.ref
    assert log.say("Started.").user("and?").store()[0].calls[0].outcome is Outcome.BACKGROUND
    (call,) = log.user(notice(ref, "failed", "failed with exit code 2")).store()[0].calls
    assert (call.outcome, call.exit_code) == (Outcome.FAILED, 2)


def test_summary_lines_come_from_the_overflow_file_beside_the_log_and_nowhere_else(home, tmp_path):
    log = Log(home).user("test")
    (beside := log.path.with_suffix("") / "tool-results").mkdir(parents=True)
    (beside / "out.txt").write_text("dots\n" * 999 + "3 failed, 9 passed\n" + "dots\n" * 999)
    (tmp_path / "private.txt").write_text("not a log")
    for saved in ("/another/machine/out.txt", str(tmp_path / "private.txt")):
        log.run("pytest", "<persisted-output>preview", toolUseResult={"persistedOutputPath": saved})
    kept, refused = log.store()[0].calls
    assert "3 failed, 9 passed" in kept.output and "not a log" not in refused.output


def test_a_subagents_file_is_no_session_and_joins_its_parent_whenever_that_comes(home):
    log = Log(home).user("first").say("Yes.").user("second")
    use = {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "pytest"}}
    record = {"type": "assistant", "sessionId": "s1", "isSidechain": True, "agentId": "a1"}
    record |= {"timestamp": log.at.isoformat(), "message": {"content": [use]}}
    imported(home, write_records(home.user / "agent-a1.jsonl", record))
    with store.history_db(home) as db:
        assert store.totals(db) == store.Totals(sessions=0, human_messages=0, tool_calls=1)
    assert [[call.subagent for call in turn.calls] for turn in log.store()] == [[], ["a1"]]


def test_a_scheduled_prompt_is_a_script(home):
    (turn,) = Log(home).user('<scheduled-task name="ci">Is it broken?</scheduled-task>').store()
    assert turn.origin is Origin.SCRIPT


def test_musters_own_model_calls_are_not_history(home):
    assert (
        Log(home).user(f"{own_call.FIRST_LINE}\nGrade this.").run("ls").say("Done.").store() == []
    )
