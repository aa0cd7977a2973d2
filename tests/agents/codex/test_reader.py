import json

from muster.history import store
from muster.logs.turn import Origin, Outcome
from support.logs import imported, write_records
from support.recordings import recording

RECORDED = recording("codex-paginated")


def meta(thread, **fields):
    return {"type": "session_meta", "payload": {"id": thread, "cwd": "/work/shop", **fields}}


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def item(kind, ref, **fields):
    return {"type": "response_item", "payload": {"type": kind, "call_id": ref, **fields}}


def user(text):
    return event("user_message", message=text)


def ran(ref, output, tool="exec_command", **arguments):
    asked = item("function_call", ref, name=tool, arguments=json.dumps(arguments))
    return asked, item("function_call_output", ref, output=output)


def rollout(home, name, *records, minute=0):
    stamped = ({"timestamp": f"2026-12-01T09:{minute:02}:00.000Z"} | r for r in records)
    return write_records(home.user / ".codex" / "sessions" / f"rollout-{name}.jsonl", *stamped)


STORY = (
    user("fix it"),
    *ran("call_7Hq2mX9wLp", "Exit code: 0\nOutput:\n", cmd="ls"),
    event("agent_message", message="Fixed."),
)


def test_a_fork_and_a_revert_follow_the_turn_that_they_branched_from(home):
    _, turns = imported(home, RECORDED)
    prompts = {turn.id: turn.prompt for turn in turns}
    follows = {turn.prompt: prompts.get(turn.previous) for turn in turns}
    assert (follows["THREE"], follows["Try another way"]) == ("ONE", "Ask a subagent to review it")
    fork = next(turn for turn in turns if turn.prompt == "Try another way")
    with store.history_db(home) as db:
        assert len(store.conversation(db, fork.session)) == 4


def test_a_slow_command_stays_in_the_turn_that_started_it(home):
    turn = next(t for t in imported(home, RECORDED)[1] if t.prompt == "Run the slow job")
    assert [(call.command, call.outcome) for call in turn.calls] == [("sleep 5", Outcome.OK)]


def test_a_legacy_fork_or_subagent_does_not_repeat_its_source(home):
    rollout(home, "a", meta("a"), *STORY)
    rollout(home, "b", meta("b", forked_from_id="a"), meta("a"), *STORY, user("no"), minute=5)
    spawned = {"subagent": {"thread_spawn": {"parent_thread_id": "a"}}}
    own = ran("c2", "Exit code: 1\nOutput:\n", cmd="pytest")
    rollout(home, "c", meta("c", source=spawned), meta("a"), *STORY, user("brief"), *own, minute=6)
    first, second = imported(home)[1]
    assert [(call.command, call.subagent) for call in first.calls] == [("ls", ""), ("pytest", "c")]
    assert (second.session, second.previous) == ("b", first.id)


def test_the_same_words_in_two_sessions_or_twice_in_one_are_different_turns(home):
    for thread in "ab":
        rollout(home, thread, meta(thread), user("yes"), user("yes"))
    assert len(imported(home)[1]) == 4


def test_calls_that_share_an_id_are_still_different_calls(home):
    twice = [*ran("call_0", "Exit code: 1", cmd="make"), *ran("call_0", "Exit code: 0", cmd="make")]
    rollout(home, "a", meta("a"), user("build"), *twice, user("again"), *twice)
    assert [call.exit_code for turn in imported(home)[1] for call in turn.calls] == [1, 0, 1, 0]


def test_approval_reviews_and_sessions_imported_from_claude_code_are_left_out(home):
    rollout(home, "a", meta("a", source={"subagent": {"other": "guardian"}}), *STORY)
    rollout(home, "b", meta("b"), *STORY)
    listed = {"records": [{"imported_thread_id": "b"}]}
    write_records(home.user / ".codex" / "external_agent_session_imports.json", listed)
    run, turns = imported(home)
    assert (turns, run.silent) == ([], [])


def test_editor_context_is_not_part_of_the_request(home):
    rollout(home, "a", meta("a"), user("# Context from my IDE\n\n## My request for Codex:\nfix it"))
    assert imported(home)[1][0].prompt == "fix it"


def test_an_automation_is_a_script(home):
    rollout(home, "a", meta("a", thread_source="automation"), user("Is it broken?"), user("why?"))
    assert [turn.origin for turn in imported(home)[1]] == [Origin.SCRIPT, Origin.PERSON]


def test_a_prompt_after_a_rollback_follows_the_turn_that_was_kept(home):
    back = event("thread_rolled_back", num_turns=1)
    rollout(home, "a", meta("a"), *STORY, user("next"), back, user("still broken"))
    kept, _, last = imported(home)[1]
    assert last.previous == kept.id


def test_polling_a_command_gives_it_its_outcome(home):
    started = ran("c1", "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n", cmd="pytest")
    ended = "Chunk ID: 2\nProcess exited with code 1\nOutput:\n1 failed"
    rollout(
        home, "a", meta("a"), user("test"), *started, *ran("c2", ended, "write_stdin", session_id=7)
    )
    call = imported(home)[1][0].calls[0]
    assert (call.outcome, call.exit_code, call.output) == (Outcome.FAILED, 1, "1 failed")


def test_a_script_that_completed_says_nothing_of_its_commands(home):
    code = "await tools.exec_command({cmd: 'echo \\'a\\' \"b\"'}); tools.exec_command({cmd: `ls`})"
    done = item("custom_tool_call_output", "c1", output="Script completed\nOutput:\n")
    rollout(
        home,
        "a",
        meta("a"),
        user("go"),
        item("custom_tool_call", "c1", name="exec", input=code),
        done,
    )
    calls = [(call.command, call.outcome) for call in imported(home)[1][0].calls]
    assert calls == [("echo 'a' \"b\"", Outcome.NO_RESULT), ("ls", Outcome.NO_RESULT)]


def test_a_powershell_command_is_unwrapped(home):
    call = ran("c1", "", "shell", command=["C:\\pwsh.exe", "-NoProfile", "-Command", "git stash"])
    rollout(home, "a", meta("a"), user("go"), *call)
    (call,) = imported(home)[1][0].calls
    assert (call.command, call.shell) == ("git stash", "powershell")
