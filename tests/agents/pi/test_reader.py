"""Pi's logs, in the cases that the recording lacks."""

import pytest

from muster.base.home import Home
from support.logs import imported, write_records


def session(path, *messages):
    """Each message may name its `parent` by number. The default is the one before."""
    entries = [{"type": "session", "id": "s1", "timestamp": "2026-12-01T09:00:00Z", "cwd": "/shop"}]
    for n, message in enumerate(messages):
        parent = message.pop("parent", n - 1)
        entry = {
            "type": "message",
            "id": f"e{n}",
            "parentId": f"e{parent}" if parent >= 0 else None,
        }
        entries.append(entry | {"timestamp": f"2026-12-01T09:01:{n:02}.000Z", "message": message})
    return write_records(path / "s1.jsonl", *entries)


def user(words, **fields):
    return {"role": "user", "content": words, **fields}


def reply(words):
    return {"role": "assistant", "content": [{"type": "text", "text": words}]}


def test_a_prompt_answers_the_turn_that_it_branched_from(home, tmp_path):
    said = (user("one"), reply("Fixed."), user("two"), reply("Two."), user("no", parent=1))
    early = user("typed meanwhile", timestamp="2026-12-01T09:01:04.500Z")
    log = session(tmp_path, *said, reply("Sorry."), early, user("afresh", parent=-1))
    first, *later = imported(home, log)[1]
    assert [turn.previous for turn in later] == [first.id, first.id, None, None]


@pytest.mark.parametrize(
    ("tool", "error", "outcome"),
    [
        ("bash", "half\n\nCommand timed out after 5 seconds", "interrupted"),
        ("bash", "Command aborted", "interrupted"),
        ("bash", 'Validation failed for tool "bash"', "failed"),
        ("bash", "Ask before you push.", "denied"),
        ("edit", "Could not find the text.", "failed"),
    ],
)
def test_an_error_from_a_release_that_logs_no_durations(home, tmp_path, tool, error, outcome):
    call = {"role": "assistant", "content": [{"type": "toolCall", "id": "c", "name": tool}]}
    result = {"role": "toolResult", "toolCallId": "c", "isError": True, "content": error}
    (turn,) = imported(home, session(tmp_path, user("go"), call, result))[1]
    assert turn.calls[0].outcome == outcome


def test_the_sessions_folder_follows_its_setting_and_its_variable(home, tmp_path):
    session(home.user / "chosen", user("one"))
    assert imported(home)[1] == []
    write_records(home.user / ".pi/agent/settings.json", {"sessionDir": "~/chosen"})
    assert len(imported(home)[1]) == 1
    env = {"HOME": str(tmp_path / "b"), "PI_CODING_AGENT_SESSION_DIR": str(home.user / "chosen")}
    assert len(imported(Home.find(env))[1]) == 1
