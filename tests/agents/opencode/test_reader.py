"""OpenCode's and Kilo's stores, in the cases that the recordings lack."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from muster.agents.tail import last_turns
from muster.base.home import Home
from support.logs import imported
from support.recordings import recording

START = 1_800_000_000_000


class Store:
    """An empty database with version 1's tables, held open as the client holds it."""

    def __init__(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = shutil.copyfile(recording("opencode-1.19") / "opencode.db", path)
        self.db, self.time = sqlite3.connect(path, isolation_level=None), START
        self.db.executescript(
            "PRAGMA synchronous=OFF; DELETE FROM session; DELETE FROM message; DELETE FROM part;"
            "PRAGMA journal_mode=WAL"
        )
        self.session("ses_a")

    def session(self, name, parent=None):
        self.name, self.time = name, self.time + 1000
        self.db.execute(
            "INSERT INTO session (id, project_id, parent_id, slug, directory, title, version,"
            " time_created, time_updated) VALUES (?, 'p', ?, 's', '/work/shop', 't', '1', ?, 0)",
            [name, parent, self.time],
        )
        return self

    def add(self, role, *parts, at=None, **data):
        self.time += 1000
        key, at = f"msg_{self.time}", at or self.time
        data = {"role": role, "time": {"created": at}} | data
        row = [key, self.name, at, json.dumps(data)]
        self.db.execute("INSERT INTO message VALUES (?, ?, ?, 0, ?)", row)
        for place, part in enumerate(parts):
            part = {"type": "text", "text": part} if isinstance(part, str) else part
            row = [f"prt_{key}_{place}", key, self.name, json.dumps(part)]
            self.db.execute("INSERT INTO part VALUES (?, ?, ?, 0, 0, ?)", row)
        return self


def tool(name, given, status="completed", **state):
    state |= {"status": status, "input": given}
    return {"type": "tool", "tool": name, "callID": "call_0", "state": state}


@pytest.fixture
def store(home):
    made = Store(home.user / ".local/share/opencode/opencode.db")
    with closing(made.db):
        yield made


def test_rows_that_are_only_in_the_write_ahead_log_are_read_while_the_client_writes(home, store):
    store.add("user", "one")
    assert [turn.prompt for turn in imported(home)[1]] == ["one"]
    store.add("user", "two").db.execute("BEGIN IMMEDIATE")
    store.add("user", "not committed")
    assert [turn.prompt for turn in imported(home)[1]] == ["one", "two"]


@pytest.mark.parametrize(
    ("state", "outcome"),
    [
        ({"metadata": {"exit": 2}}, "failed"),
        ({"metadata": {"exit": None}}, "interrupted"),
        ({"output": "from a release that logs no exit code"}, "ok"),
        ({"metadata": {"status": "running"}}, "background"),
        ({"status": "running"}, "no result"),
        ({"status": "error", "error": "Tool execution aborted"}, "interrupted"),
        ({"status": "error", "error": "The bash tool was called with invalid input"}, "failed"),
        ({"status": "error", "error": "Ask before you push."}, "denied"),
        ({"status": "error", "error": {"type": "permission.rejected", "message": "no"}}, "denied"),
    ],
)
def test_a_commands_outcome(home, store, state, outcome):
    store.add("user", "test it").add("assistant", tool("bash", {"command": "pytest"}, **state))
    assert [call.outcome for call in imported(home)[1][0].calls] == [outcome]


def test_a_timeout_in_version_2_and_a_tool_that_does_not_exist_are_no_successes(home, store):
    slow = tool("shell", {"command": "pytest"}, metadata={"status": "completed", "timeout": True})
    store.add("user", "test it").add("assistant", slow, tool("invalid", {}))
    assert [call.outcome for call in imported(home)[1][0].calls] == ["interrupted", "failed"]


def test_a_patch_names_its_files_and_a_command_its_folder(home, store):
    patch = {"patchText": "*** Begin Patch\n*** Update File: cart.py\n-a\n+b\n*** End Patch"}
    run = tool("bash", {"command": "ls", "workdir": "/work/shop/web"})
    store.add("user", "go").add("assistant", tool("apply_patch", patch), run)
    edit, command = imported(home)[1][0].calls
    assert (edit.action, edit.paths, command.folder) == ("edit", ("cart.py",), "/work/shop/web")


def test_only_typed_words_are_messages(home, store):
    refusal = "The user rejected permission to use this specific tool call with the following"
    asked = {"questions": [{"options": [{"label": "Red"}]}, {"options": [{"label": "Big"}]}]}
    store.add("user", '"say \\"hi\\" twice"').add("user", '"a" or "b"')
    store.add("user", {"type": "text", "text": "A plugin's notice", "ignored": True})
    store.add("user", {"type": "compaction", "overflow": True})
    store.add("assistant", "Summary.", summary=True).add("user", '"a" or "b"')
    store.add("assistant", tool("bash", {}, "error", error=f"{refusal} feedback: use make"))
    store.add("assistant", tool("question", asked, metadata={"answers": [["Red"], ["tiny"]]}))
    prompts = [turn.prompt for turn in imported(home)[1]]
    assert prompts == ['say "hi" twice', '"a" or "b"', "use make", "tiny"]


def test_a_source_keeps_its_turns_when_its_fork_goes_on_first(home, store):
    store.add("user", "one", at=START + 1500).session("ses_0").add("user", "one", at=START + 1500)
    store.add("user", "in the fork").name = "ses_a"
    store.add("user", "in the source")
    assert {turn.prompt: turn.session for turn in imported(home)[1]} == {
        "one": "ses_a",
        "in the source": "ses_a",
        "in the fork": "ses_0",
    }


def test_a_subagents_subagent_works_for_the_top_session(home, store):
    store.add("user", "go").session("ses_b", "ses_a").session("ses_c", "ses_b")
    store.add("user", "a brief").add("assistant", "Done.", tool("bash", {"command": "ls"}))
    (turn,) = imported(home)[1]
    assert (turn.prose, [call.subagent for call in turn.calls]) == ("", ["ses_c"])


def test_a_fork_adds_no_call_where_every_call_has_the_same_id(home, store):
    def copied():
        store.add("user", "go", at=START + 1)
        store.add("assistant", tool("task", {}), at=START + 2)
        store.add("assistant", tool("bash", {"command": "make"}), at=START + 4)

    copied()
    store.session("ses_b", "ses_a").add("assistant", tool("bash", {"command": "ls"}), at=START + 3)
    store.session("ses_fork")
    copied()
    assert [call.command for call in imported(home)[1][0].calls] == ["", "ls", "make"]


def test_a_damaged_row_is_named_and_the_rest_is_read(home, store):
    store.add("user", "one").add("user", "two")
    store.db.execute("UPDATE part SET data = '{\"type\":' WHERE data LIKE '%one%'")
    run, turns = imported(home)
    assert [turn.prompt for turn in turns] == ["two"]
    assert [str(one) for one in run.problems] == [
        f"{store.path}: the row prt_msg_{START + 2000}_0 is not valid JSON"
    ]


def test_one_conversation_can_be_read_alone(store):
    store.add("user", "one").session("ses_b").add("user", "two")
    (turn,) = last_turns(store.path, "opencode", window=100, session="ses_a")
    assert (turn.prompt, turn.lossy) == ("one", False)


@pytest.mark.parametrize(
    ("place", "env", "agent"),
    [
        (".local/share/opencode/opencode-beta.db", {}, "opencode"),
        ("data/opencode/opencode.db", {"XDG_DATA_HOME": "data"}, "opencode"),
        ("work.db", {"OPENCODE_DB": "work.db"}, "opencode"),
        (".local/share/kilo/opencode.db", {}, "kilo"),
        ("kilo-work.db", {"KILO_DB": "kilo-work.db"}, "kilo"),
    ],
)
def test_a_database_is_found_and_given_to_its_agent(home, place, env, agent):
    Store(home.user / place).add("user", "one").db.close()
    moved = Home.find({**home.env, **{name: str(home.user / to) for name, to in env.items()}})
    assert [turn.agent for turn in imported(moved)[1]] == [agent]


def test_a_session_that_both_versions_went_on_with_is_whole(home, tmp_path):
    path = shutil.copyfile(recording("opencode-upgraded") / "opencode.db", tmp_path / "a.db")
    with closing(sqlite3.connect(path)) as db, db:
        (session,) = db.execute("SELECT id FROM session ORDER BY time_created").fetchone()
        row = [session, START, json.dumps({"text": "in version 2"})]
        db.execute("INSERT INTO session_message VALUES ('m2', ?, 'user', 99, ?, 0, ?)", row)
        row = [session, START + 1, json.dumps({"role": "user"})]
        db.execute("INSERT INTO message VALUES ('m1', ?, ?, 0, ?)", row)
        row = [session, json.dumps({"type": "text", "text": "in version 1"})]
        db.execute("INSERT INTO part VALUES ('p1', 'm1', ?, 0, 0, ?)", row)
    prompts = [turn.prompt for turn in imported(home, path)[1] if turn.session == session]
    assert prompts[2:] == ["in version 2", "in version 1"]


def as_files(database, storage):
    """The same rows, as releases before the database wrote them."""
    with closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as db:
        files = db.execute(
            "SELECT 'session/p', id, json_object('id', id, 'projectID', 'p', 'parentID', parent_id,"
            " 'directory', directory, 'time', json_object('created', time_created)) FROM session"
            " UNION ALL SELECT 'message/' || session_id, id, data FROM message"
            " UNION ALL SELECT 'part/' || message_id, id, data FROM part"
        )
        for folder, name, data in files:
            (storage / folder).mkdir(parents=True, exist_ok=True)
            (storage / folder / f"{name}.json").write_text(data, encoding="utf-8")


@pytest.mark.parametrize("agent", ["opencode", "kilo"])
def test_the_older_files_give_the_turns_that_their_database_does(home, tmp_path, agent):
    database = shutil.copyfile(recording("opencode-1.19") / "opencode.db", tmp_path / f"{agent}.db")
    as_files(database, home.user / ".local/share" / agent / "storage")
    run, from_files = imported(home)
    elsewhere = Home.find({"HOME": str(tmp_path / "another home")})
    assert (from_files, run.problems) == (imported(elsewhere, database)[1], [])
    assert imported(home, database)[1] == from_files


def test_a_damaged_file_of_the_older_store_is_named(home):
    storage = home.user / ".local/share/opencode/storage"
    as_files(recording("opencode-1.19") / "opencode.db", storage)
    (part := min(storage.glob("part/*/*.json"))).write_text("{")
    (problem,) = imported(home)[0].problems
    assert problem.reason == f"{part.parent.name}/{part.name}: not valid JSON"
