import shutil
import sqlite3
from contextlib import closing

import pytest

from muster.logs.turn import Outcome
from support.logs import imported, write_records
from support.recordings import recording


@pytest.fixture
def session_store(home):
    """As the client leaves it: open, with everything still in the -wal file."""
    (home.user / ".copilot").mkdir()
    with closing(
        sqlite3.connect(home.user / ".copilot/session-store.db", isolation_level=None)
    ) as db:
        db.executescript(
            """PRAGMA journal_mode=WAL;
            CREATE TABLE sessions (id TEXT PRIMARY KEY, cwd TEXT, repository TEXT);
            CREATE TABLE turns (session_id TEXT, turn_index INTEGER, user_message TEXT,
                assistant_response TEXT, timestamp TEXT DEFAULT (datetime('now')));"""
        )
        yield db


def add_turn(db, session, index, prompt, answer):
    db.execute("INSERT OR IGNORE INTO sessions VALUES (?, '/work/shop', NULL)", [session])
    db.execute(
        "INSERT INTO turns VALUES (?, ?, ?, ?, datetime('now'))", [session, index, prompt, answer]
    )


def files(folder):
    """Every reader of a WAL database marks its place in -shm, so that one is only counted."""
    return {p.name: p.name.endswith("-shm") or p.read_bytes() for p in folder.iterdir()}


def events(home, *typed):
    records = ({"type": kind, "id": f"e{n}", "data": data} for n, (kind, data) in enumerate(typed))
    write_records(home.user / ".copilot/session-state/s1/events.jsonl", *records)
    return imported(home)[1]


def test_a_store_in_use_is_read_through_its_wal_and_left_as_it_was(home, session_store):
    add_turn(session_store, "s1", 0, "fix it", "Fixed.")
    imported(home)
    add_turn(session_store, "s1", 1, "still broken", None)
    session_store.execute("BEGIN IMMEDIATE")
    before = files(home.user / ".copilot")
    claim, reply = imported(home)[1]
    assert (claim.prose, claim.lossy, reply.previous) == ("Fixed.", True, claim.id)
    assert before == files(home.user / ".copilot")


@pytest.mark.parametrize("checkpointed", [True, False])
def test_a_copied_store_is_read_and_gains_no_files(home, session_store, tmp_path, checkpointed):
    add_turn(session_store, "s1", 0, "fix it", "Fixed.")
    if checkpointed:
        session_store.close()
    leave_out = shutil.ignore_patterns("*-shm")
    before = files(
        copy := shutil.copytree(home.user / ".copilot", tmp_path / "c", ignore=leave_out)
    )
    assert (len(imported(home, copy)[1]), files(copy)) == (1, before)


def test_a_stored_turn_keeps_its_id_when_its_index_shifts(home, session_store):
    add_turn(session_store, "s1", 0, "fix it", "Fixed.")
    before = imported(home)[1]
    session_store.execute("UPDATE turns SET turn_index = 3")
    assert imported(home)[1] == before


@pytest.mark.parametrize("store_first", [True, False])
def test_events_outrank_the_store_whichever_is_read_first(home, session_store, store_first):
    (recorded,) = recording("copilot-1.0.102").glob("session-state/*")
    add_turn(session_store, recorded.name, 0, "still broken, the page shows the old total", "No.")
    if store_first:
        assert len(imported(home)[1]) == 1
    shutil.copytree(recorded.parent, home.user / ".copilot/session-state")
    assert [(len(turn.calls), turn.lossy) for turn in imported(home)[1]] == [(3, False), (2, False)]


def test_autopilots_claim_and_the_words_after_a_stop_hook_close_their_turns(home):
    turns = imported(home, recording("copilot-extras"))[1]
    assert [t.prose for t in turns[1:]] == ["No: the check fails.", "All done, the total is fixed."]


def test_a_queued_message_does_not_answer_the_claim_that_it_waited_for(home):
    _, queued = events(
        home,
        ("user.message", {"content": "fix it"}),
        ("assistant.message", {"content": "Fixed."}),
        ("user.message", {"content": "still broken", "delivery": "queued"}),
    )
    assert queued.previous is None


def test_a_command_left_running_gets_its_outcome_from_the_notice(home):
    running = {"content": "<command with shellId: 7 is still running after 30 seconds.>"}
    (turn,) = events(
        home,
        ("user.message", {"content": "test"}),
        (
            "tool.execution_start",
            {"toolCallId": "c", "toolName": "powershell", "arguments": '{"command": "pytest"}'},
        ),
        ("tool.execution_complete", {"toolCallId": "c", "success": True, "result": running}),
        ("system.notification", {"kind": {"shellId": "7", "exitCode": 1}}),
    )
    (call,) = turn.calls
    assert (call.command, call.shell, call.outcome) == ("pytest", "powershell", Outcome.FAILED)
