from hashlib import sha256

import pytest

from muster.logs.turn import Outcome
from support.logs import imported, write_records
from support.recordings import recording


def session_with(home, tool, arguments, output):
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": "c", "name": tool, "args": arguments, "status": "success", "result": result}
    write_records(
        home.user / ".gemini/tmp/hashed/chats/session-1.jsonl",
        {"sessionId": "s1", "projectHash": sha256(b"/work/shop").hexdigest()},
        {"id": "m1", "type": "user", "content": "go"},
        {"id": "m2", "type": "gemini", "content": "", "toolCalls": [call]},
    )
    return imported(home)[1][0]


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("Output: ok\nError: (none)\nExit Code: 0\nSignal: 0\nProcess Group PGID: 1", Outcome.OK),
        ("Output: a\nExit Code: 1\nof another program\nProcess Group PGID: 1", Outcome.OK),
        ("Output: a\nExit Code: 2\nProcess Group PGID: 1", Outcome.FAILED),
        ("Output: a\nExit Code: 2\n\n<hook_context>A clause\n</hook_context>", Outcome.FAILED),
        ("Output: a\nSignal: 9\nProcess Group PGID: 1", Outcome.FAILED),
    ],
)
def test_only_the_clients_own_last_lines_decide_a_commands_outcome(home, output, outcome):
    turn = session_with(home, "run_shell_command", {"command": "make"}, output)
    assert turn.calls[0].outcome is outcome


def test_the_folder_is_found_from_its_hash(home):
    assert (
        session_with(home, "read_file", {"file_path": "/work/shop/a/b.py"}, "").folder
        == "/work/shop"
    )


def test_hook_context_is_removed_from_a_prompt(home):
    prompt = imported(home, recording("gemini-extras"))[1][0].prompt
    assert prompt == "Find where the total is computed.\u2028Use a subagent."


def test_a_document_that_was_cut_short_gives_the_messages_it_has(home, tmp_path):
    whole = next(recording("gemini-0.38").glob("*/chats/*.json")).read_bytes()
    (tmp_path / "cut.json").write_bytes(whole[: whole.index(b"still broken")])
    run, (turn,) = imported(home, tmp_path / "cut.json")
    assert "Fixed." in turn.prose and run.skipped_records == 1
