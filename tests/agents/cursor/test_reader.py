import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from muster.agents.cursor.neighbours import slug
from muster.logs.turn import Origin, Outcome
from support.cursor import asked, ran, said, transcript
from support.logs import files_holding, imported, write_records
from support.recordings import recording

EXPORTED = "7d1c2b9e-5a44-4c0e-9f31-6b8a0d2e4f57"


def editor_store(home, place=".config", session="s1"):
    """As other readers describe it: no recording of it is known."""
    tool = {"name": "run_terminal_cmd", "status": "completed", "params": '{"command": "make"}'}
    bubbles = [
        {"type": 1, "text": "from the editor", "createdAt": "2026-11-01T09:00:00.000Z"},
        {"type": 2, "toolFormerData": tool | {"result": '{"output": "no", "exitCodeV2": 2}'}},
        {"type": 2, "toolFormerData": tool | {"result": '{"output": "maybe"}'}},
        {"type": 2, "text": "Fixed."},
        {"type": 1, "text": "The task ended", "isSimulatedMsg": True},
    ]
    rows = {f"bubbleId:{session}:{n}": bubble for n, bubble in enumerate(bubbles)}
    rows[f"composerData:{session}"] = {
        "workspaceIdentifier": {"uri": {"fsPath": "/work/shop"}},
        "fullConversationHeadersOnly": [{"bubbleId": str(n)} for n in range(len(bubbles))],
    }
    path = home.user / place / "Cursor" / "User" / "globalStorage" / "state.vscdb"
    path.parent.mkdir(parents=True)
    db = sqlite3.connect(path)
    db.executescript(
        "PRAGMA journal_mode=WAL; CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);"
        "CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);"
        "INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'HERON');"
        "PRAGMA wal_checkpoint(TRUNCATE);"
    )
    with db:
        pairs = [(key, json.dumps(value).encode()) for key, value in rows.items()]
        db.executemany("INSERT INTO cursorDiskKV VALUES (?, ?)", pairs)
    return closing(db)


def test_a_prompt_has_its_time_and_a_repeat_after_compaction_is_none(home):
    tools = {"role": "user", "message": {"content": [{"text": "<dynamic_tools>…</dynamic_tools>"}]}}
    first = asked("go", "Monday, Nov 23, 2026, 12:51 AM (UTC+5:30)")
    transcript(
        home, first, ran("make"), tools, asked("go"), said("Made.\n\n[REDACTED]"), asked("go")
    )
    one, _ = imported(home)[1]
    assert (one.at, one.prose) == (datetime(2026, 11, 22, 19, 21, tzinfo=UTC), "Made.")


def test_the_project_is_the_folder_that_has_its_slug(home):
    (shop := home.user / "my-work" / "shop.v2").mkdir(parents=True)
    transcript(home, asked("go"), project=slug(str(shop)))
    edit = {"type": "tool_use", "name": "Write", "input": {"path": "/gone/a-b/src/x.py"}}
    wrote = {"role": "assistant", "message": {"content": [edit]}}
    transcript(home, asked("go"), wrote, session="s2", project="gone-a-b")
    assert [turn.folder for turn in imported(home)[1]] == [str(shop), "/gone/a-b"]


def test_a_subagents_calls_are_its_parents_and_its_brief_is_no_message(home):
    task = {"type": "tool_use", "name": "Task", "input": {"prompt": "look"}}
    parent = transcript(home, asked("go"), {"role": "assistant", "message": {"content": [task]}})
    transcript(home, asked("look"), ran("ls"), said("Done!"), session="a0")
    write_records(parent.with_name("subagents") / "b0.jsonl", asked("see"), ran("pwd"))
    [turn] = imported(home)[1]
    assert (turn.prose, sorted(call.subagent for call in turn.calls)) == ("", ["", "a0", "b0"])


@pytest.mark.parametrize("place", [".config", "Library/Application Support", "AppData/Roaming"])
def test_the_editors_database_is_read_while_in_use(home, place):
    with editor_store(home, place):
        [turn] = imported(home)[1]
    assert (turn.origin, turn.folder, turn.prose) == (Origin.PERSON, "/work/shop", "Fixed.")
    assert [call.outcome for call in turn.calls] == [Outcome.FAILED, Outcome.NO_RESULT]
    assert files_holding(home, "HERON") == []


@pytest.mark.parametrize("order", ["etd", "dte", "ted"])
def test_of_an_export_a_transcript_and_the_database_the_fullest_is_stored(home, order, tmp_path):
    prompts = {"e": ["The cart", "still br"], "t": ["from the"], "d": ["from the"]}
    for arrived, source in enumerate(order, start=1):
        if source == "e":
            imported(home, shutil.copytree(recording("specstory"), tmp_path / "export"))
        elif source == "t":
            transcript(home, asked("from the transcript"), ran("ls"), session=EXPORTED)
        else:
            with editor_store(home, session=EXPORTED):
                pass
        best, turns = max(order[:arrived], key="etd".index), imported(home)[1]
        assert [turn.prompt[:8] for turn in turns] == prompts[best]
        assert len(turns[0].calls) == {"e": 2, "t": 1, "d": 2}[best]


def test_the_calls_of_a_subagents_subagent_go_to_the_persons_session(home):
    def briefed(words):
        use = {"type": "tool_use", "name": "Task", "input": {"prompt": words}}
        return {"role": "assistant", "message": {"content": [use]}}

    transcript(home, asked("go"), briefed("look"), session="c")
    transcript(home, asked("look"), briefed("dig"), session="b")
    transcript(home, asked("dig"), ran("make"), session="a")
    [turn] = imported(home)[1]
    assert (turn.session, sorted(call.subagent for call in turn.calls)) == ("c", ["", "a", "b"])
