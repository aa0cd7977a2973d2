"""Factory Droid's logs, in the cases that the recording lacks."""

import pytest

from support.logs import imported, write_records


def session(home, name, *messages, **header):
    records = [
        {"type": "message", "id": f"{hash(str(one))}", "message": one}
        | {"timestamp": f"2026-12-01T09:00:{n:02}.000Z"}
        for n, one in enumerate(messages)
    ]
    start = {"type": "session_start", "id": name, "cwd": "/shop", **header}
    write_records(home.user / f".factory/sessions/-shop/{name}.jsonl", start, *records)


def user(words, **fields):
    return {"role": "user", "content": [{"type": "text", "text": words}], **fields}


def ran(output, error=False):
    use = {"type": "tool_use", "id": "c", "name": "Execute", "input": {"command": "make"}}
    result = {"type": "tool_result", "tool_use_id": "c", "content": output, "is_error": error}
    return {"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}


def test_notices_briefs_and_a_forks_copies_are_no_messages(home):
    first = user("<system-reminder>Be brief.</system-reminder>one")
    notices = user("Request cancelled by user"), user("Go on.", visibility="llm_only")
    session(home, "a", first, *notices)
    session(home, "b", first, user("two"))
    session(home, "c", user("a brief"), *ran("fine"), callingSessionId="a")
    found = [(t.session, t.prompt, [c.subagent for c in t.calls]) for t in imported(home)[1]]
    assert found == [("a", "one", ["c"]), ("b", "two", [])]


@pytest.mark.parametrize(
    ("output", "error", "ending"),
    [
        ("[Process exited with code 7]\n\n[Process exited with code 0]", False, ("ok", 0)),
        ("Error: Command failed (exit code: 2)\nno", True, ("failed", 2)),
        ("Error: Tool execution cancelled by user", True, ("interrupted", None)),
        ("Command timed out after 1 seconds.", False, ("interrupted", None)),
        ("Error: Ask before you push.", True, ("denied", None)),
    ],
)
def test_a_commands_outcome(home, output, error, ending):
    session(home, "a", user("go"), *ran(output, error))
    (call,) = imported(home)[1][0].calls
    assert (call.outcome, call.exit_code) == ending
