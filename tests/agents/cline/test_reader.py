"""Cline's logs, in the cases that the recording lacks."""

import json

import pytest

from support.logs import imported, write_records

START = 1_800_000_000_000


def session(home, *messages):
    listed = [{"id": f"m{n}", "ts": START + n, **one} for n, one in enumerate(messages)]
    document = {"updated_at": "", "agent": "lead", "sessionId": "s1", "messages": listed}
    return write_records(home.user / ".cline/data/sessions/s1/s1.messages.json", document)


def says(role, words, **metadata):
    return {"role": role, "content": [{"type": "text", "text": words}], "metadata": metadata}


def typed(words):
    return says("user", f'<user_input mode="act">{words}</user_input>')


def test_only_typed_words_are_messages_and_an_error_is_no_prose(home):
    session(
        home,
        typed('<user_command slash="review">Long instructions.</user_command> the cart'),
        says("user", "<hook_context>still broken</hook_context>", displayRole="system"),
        typed("[TASK RESUMPTION] Go on."),
        says("assistant", "Fixed."),
        says("assistant", "The provider failed.", displayRole="error"),
        typed("<mode_notice>The user switched mode.</mode_notice>\nstill broken"),
    )
    said = [(turn.prompt, turn.prose) for turn in imported(home)[1]]
    assert said == [("/review the cart", "Fixed."), ("still broken", "")]


PASSED = {"result": "fine", "success": True}
FAILED = {"result": "1 failed", "success": False, "error": "Command exited with code 2"}
ABORTED = {"result": "", "success": False, "error": "Command failed: Command was aborted"}


@pytest.mark.parametrize(
    ("result", "ending"),
    [
        ({"content": [PASSED, PASSED]}, ("ok", 0)),
        ({"content": [FAILED, PASSED]}, ("failed", 2)),
        ({"content": [ABORTED]}, ("interrupted", None)),
        ({"content": '{"error":"Ask first."}', "is_error": True}, ("denied", None)),
        ({"content": "Tool call x was rejected before execution", "is_error": 1}, ("failed", None)),
    ],
)
def test_several_commands_are_one_call_that_fails_if_any_does(home, result, ending):
    given = {"commands": ["pytest", {"command": "git", "args": ["status"]}]}
    use = {"type": "tool_use", "id": "c", "name": "run_commands", "input": given}
    answer = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", **result}]}
    session(home, typed("go"), {"role": "assistant", "content": [use]}, answer)
    (call,) = imported(home)[1][0].calls
    assert (call.command, (call.outcome, call.exit_code)) == ("pytest && git status", ending)


def test_a_file_that_was_cut_short_gives_its_whole_messages_and_is_named(home):
    log = session(home, typed("one"), typed("two"))
    log.write_text(log.read_text()[:-30])
    run, turns = imported(home)
    assert [turn.prompt for turn in turns] == ["one"]
    assert [str(one) for one in run.problems] == [f"{log}:1: not valid JSON from here on"]


def result_of(tool, words):
    return "api_req_started", json.dumps({"request": f"[{tool} for 'x'] Result:\n\n{words}"})


def task(folder):
    shown = [
        ("text", "Fix the total."),
        ("command", "pytestREQ_APP"),
        result_of("execute_command", "Command failed with exit code 1.\nOutput:\n1 failed"),
        ("tool", json.dumps({"tool": "editedExistingFile", "path": "cart.py"})),
        result_of("replace_in_file", "The content was saved."),
        ("command", "pytest"),
        result_of("execute_command", "Command executed.\nOutput:\n1 passed"),
        ("command", "git push"),
        result_of("execute_command", "The user denied this operation."),
        ("completion_result", "Fixed.HAS_CHANGES"),
        ("user_feedback", "still broken"),
        ("followup", json.dumps({"question": "Where?", "options": ["On the page"]})),
        ("user_feedback", "On the page"),
    ]
    listed = [
        {"ts": START + n, "type": "say", "say": kind, "text": words}
        for n, (kind, words) in enumerate(shown)
    ]
    write_records(folder / "tasks/17/ui_messages.json", listed)
    write_records(
        folder / "state/taskHistory.json", [{"id": "17", "cwdOnTaskInitialization": "/shop"}]
    )


@pytest.mark.parametrize(
    "place",
    [
        ".cline/data",
        ".config/Code/User/globalStorage/saoudrizwan.claude-dev",
        "Library/Application Support/Code/User/globalStorage/saoudrizwan.claude-dev",
        "AppData/Roaming/Cursor/User/globalStorage/saoudrizwan.claude-dev",
    ],
)
def test_a_task_of_the_older_extension(home, place):
    task(home.user / place)
    run, (first, second) = imported(home)
    assert (first.prompt, first.prose, first.folder) == ("Fix the total.", "Fixed.", "/shop")
    assert [(call.command, call.outcome) for call in first.calls] == [
        ("pytest", "failed"),
        ("", "ok"),
        ("pytest", "no result"),
        ("git push", "denied"),
    ]
    assert (second.prompt, second.previous, second.lossy) == ("still broken", first.id, True)
    assert run.problems == []
