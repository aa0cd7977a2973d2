import json
import shutil

import pytest

from muster.agents.vscode.saved_chats import saved_chat
from muster.logs.log import Log
from muster.logs.turn import Action, Origin, Outcome
from support.logs import imported, write_records
from support.recordings import recording

RECORDED = recording("vscode-1.139")
SESSION = "5df0f738-4c57-4789-96a4-cb12d7d5a115"
CHAT = next(RECORDED.rglob(f"chatSessions/{SESSION}.jsonl"))
STORAGE = ".config/Code/User/workspaceStorage"


def chat(home, *requests, session="s1"):
    whole = {"version": 3, "responderUsername": "", "sessionId": session, "requests": requests}
    path = home.user / STORAGE / "w" / "chatSessions" / f"{session}.jsonl"
    return write_records(path, {"kind": 0, "v": whole})


def request(said, *response, at=1, **fields):
    sent = {"timestamp": 1798200000000 + at, "message": {"text": said}, "response": response}
    return sent | fields


def terminal(command, ref, **details):
    details["commandLine"] = {"original": command}
    part = {"kind": "toolInvocationSerialized", "toolId": "run_in_terminal", "toolCallId": ref}
    return part | {"isConfirmed": True, "toolSpecificData": details}


def test_a_chat_gives_its_folder_model_commands_and_exit_codes(home):
    first, second = imported(home, CHAT)[1]
    assert (first.agent, first.folder, first.model) == ("vscode", "/home/dev/shop", "m")
    assert [(call.command or call.paths[0], call.exit_code) for call in first.calls] == [
        ("python3 check.py", 1),
        ("/home/dev/shop/cart.py", None),
        ("sed -i 's/ + 1//' cart.py", 0),
        ("python3 check.py", 0),
    ]
    assert (second.calls[0].command, second.calls[0].outcome) == ("git stash", Outcome.DENIED)


@pytest.mark.parametrize(
    "user",
    [
        "Library/Application Support/Code/User",
        "AppData/Roaming/Code - Insiders/User",
        ".vscode-server/data/User",
    ],
)
def test_chats_are_found_on_each_system(home, user):
    shutil.copytree(RECORDED, home.user / user / "workspaceStorage")
    assert len(imported(home)[1]) == 3


def test_the_single_document_of_older_releases_reads_as_the_journal(home, tmp_path):
    (old := tmp_path / "old.json").write_text(json.dumps(saved_chat(Log(CHAT)), indent=2))
    turns = imported(home, old)[1]
    assert len(turns) == 2
    assert imported(home, CHAT)[1] == turns


def test_a_damaged_edit_is_named_and_the_rest_is_read(home):
    with chat(home, request("hello", {"value": "Hi."})).open("a") as file:
        file.write('{"kind":1,"k":["requests",7,"result"],"v":{}}\n')
    run, [turn] = imported(home)
    assert (turn.prose, [problem.line for problem in run.problems]) == ("Hi.", [2])


def test_buttons_and_notifications_are_not_the_person(home):
    link = {"kind": "inlineReference", "inlineReference": {"path": "/a/cart.py"}}
    chat(
        home,
        request("fix it", {"kind": "thinking", "value": "Hm."}, {"value": "See "}, link),
        request("@agent Try Again", {"value": "Again."}, at=2, confirmation="Try Again"),
        request("[Terminal ended]", {"value": "It ended."}, at=3, isSystemInitiated=True),
    )
    turns = imported(home)[1]
    assert [turn.origin for turn in turns] == [Origin.PERSON, Origin.MACHINE, Origin.MACHINE]
    assert turns[0].prose == "See `cart.py`"


def test_a_command_with_no_exit_code_has_no_result(home):
    ran = [terminal("make", "a"), terminal("serve", "b", isBackground=True)]
    chat(home, request("go", *ran, terminal("rm x", "c") | {"isConfirmed": {"type": 5}}))
    outcomes = [call.outcome for call in imported(home)[1][0].calls]
    assert outcomes == [Outcome.NO_RESULT, Outcome.BACKGROUND, Outcome.DENIED]


def test_a_call_shown_under_another_id_is_joined_by_its_command(home):
    asked = {"id": "call_1", "name": "run_in_terminal", "arguments": '{"command": "make"}'}
    result = {"metadata": {"toolCallRounds": [{"toolCalls": [asked]}]}}
    shown = terminal("make", "other", terminalCommandState={"exitCode": 2})
    chat(home, request("go", shown, result=result))
    assert [(c.action, c.exit_code) for c in imported(home)[1][0].calls] == [(Action.RUN, 2)]


def test_what_a_fork_copied_counts_once(home):
    first = request("go", terminal("make", "call_0123456789"), {"value": "Made."})
    first["responseTimestamp"] = first["timestamp"] + 1
    chat(home, first | {"requestId": "a"})
    copy = first | {"requestId": "b", "timestamp": first["timestamp"] + 7}
    chat(home, copy, request("again", at=9), session="s2")
    assert [(t.prompt, len(t.calls)) for t in imported(home)[1]] == [("go", 1), ("again", 0)]


def test_a_transcript_stands_in_until_the_chat_is_saved_and_vouches_for_no_command(home):
    ignore = shutil.ignore_patterns("chatSessions")
    shutil.copytree(RECORDED, home.user / STORAGE, ignore=ignore)
    turns = imported(home)[1]
    assert [turn.prompt[:10] for turn in turns] == ["The cart t", "still brok", "Find where"]
    assert turns[2].prose == "The total is computed in cart.py."
    runs = {call.outcome for turn in turns for call in turn.calls if call.action is Action.RUN}
    assert runs == {Outcome.NO_RESULT}

    shutil.copytree(RECORDED, home.user / STORAGE, dirs_exist_ok=True)
    assert [turn.lossy for turn in imported(home)[1]] == [False] * 3


def test_a_cancelled_command_is_interrupted_and_a_compaction_is_not_its_answer(home):
    stopped = terminal("pytest", "c", terminalCommandState={"exitCode": -1, "duration": 0})
    chat(home, request("go", stopped), request("/compact", {"value": "Compacted."}, at=2))
    [turn] = imported(home)[1]
    assert (turn.prose, turn.calls[0].outcome) == ("", Outcome.INTERRUPTED)


def test_what_a_hook_adds_to_a_result_is_not_the_commands_output(home):
    asked = {"id": "c", "name": "run_in_terminal", "arguments": '{"command": "pytest"}'}
    told = "2 passed\n\n<PreToolUse-context>\nLast time, 1 failed.\n</PreToolUse-context>"
    rounds = {"toolCallRounds": [{"toolCalls": [asked]}]}
    rounds["toolCallResults"] = {"c": {"content": [{"value": told}]}}
    chat(home, request("go", result={"metadata": rounds}))
    assert imported(home)[1][0].calls[0].output == "2 passed"
