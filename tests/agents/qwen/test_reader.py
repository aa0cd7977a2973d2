"""Qwen Code's logs, in the cases that the recording lacks."""

import pytest

from support.logs import imported, write_records


def turns(home, *records):
    log = [
        {"uuid": f"u{n}", "parentUuid": f"u{n - 1}", "sessionId": "s1", "cwd": "/shop"}
        | {"timestamp": f"2026-12-01T09:00:{n:02}.000Z", **record}
        for n, record in enumerate(records)
    ]
    write_records(home.user / ".qwen/projects/-shop/chats/s1.jsonl", *log)
    return imported(home)[1]


def record(kind, *parts, **fields):
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    return {"type": kind, "message": {"parts": parts}, **fields}


def test_only_typed_words_are_messages_also_in_a_release_with_no_provenance(home):
    found = turns(
        home,
        {"type": "system", "subtype": "slash_command", "systemPayload": {}},
        record("user", "one", "<qwen:user-prompt-submit-context>\nstill broken"),
        record("assistant", {"text": "Hm.", "thought": True}, "Fixed."),
        record("user", "A task ended.", subtype="notification", provenance="system"),
        record("user", "[meanwhile] two", subtype="mid_turn_user_message")
        | {"systemPayload": {"displayText": "two"}},
        record("user", "Check the build.", subtype="cron", provenance="system"),
    )
    assert [(turn.agent, turn.origin, turn.prompt, turn.prose) for turn in found] == [
        ("qwen", "person", "one", "Fixed."),
        ("qwen", "person", "two", ""),
        ("qwen", "script", "Check the build.", ""),
    ]
    assert found[1].previous is None


def test_after_a_rewind_a_prompt_answers_the_earlier_turn(home):
    first, _, last = turns(
        home,
        *(record("user", "one"), record("assistant", "Fixed."), record("user", "two")),
        {"type": "system", "subtype": "rewind", "parentUuid": "u1"},
        record("user", "still broken"),
    )
    assert last.previous == first.id


@pytest.mark.parametrize(
    ("given", "response", "about", "outcome"),
    [
        ({}, {"output": "Command: x\nOutput: no\nError: (none)\nExit Code: 2\n"}, {}, "failed"),
        ({}, {"error": "Ask before you push."}, {}, "denied"),
        ({}, {"error": "Stopped."}, {"status": "cancelled"}, "interrupted"),
        ({}, {"error": "Reason: User did not allow tool call"}, {"status": "cancelled"}, "denied"),
        ({"is_background": True}, {"output": "Started."}, {"status": "success"}, "background"),
    ],
)
def test_a_commands_outcome(home, given, response, about, outcome):
    call = {"functionCall": {"id": "c", "name": "run_shell_command", "args": given}}
    answer = {"functionResponse": {"id": "c", "response": response}}
    result = record("tool_result", answer, toolCallResult=about)
    (turn,) = turns(home, record("user", "go"), record("assistant", call), result)
    assert turn.calls[0].outcome == outcome
