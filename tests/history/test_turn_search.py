import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.history import store
from muster.history.turn_search import search
from support.logs import Log, imported, write_records


@pytest.fixture
def turns(home):
    log = Log(home).user("don't use git-stash").say("Migrated the tables.")
    log.user("修复登录页面").run("curl localhost", "Connection refused", code=7).edit("src/cart.py")
    return log.user("\x1b]0;title\x07 [bold]").store()


@pytest.mark.parametrize(
    ("typed", "position"),
    [
        ("don't", 0),
        ("GIT-STASH", 0),
        ("migrating", 0),
        ("tab", 0),
        ("登录", 1),
        ("cart.py", 1),
        ("connection refused", 1),
    ],
)
def test_a_turn_is_found_by_its_words_commands_paths_and_errors(muster, turns, typed, position):
    found = muster("history", "search", typed, "--json").json["turns"]
    assert [turn["id"] for turn in found] == [turns[position].id]


def test_any_typed_text_is_a_query(home, turns):
    with store.history_db(home) as db:

        @given(st.text() | st.text(alphabet="\"'*:()-^+ ANDORNEa"))
        def check(typed):
            assert len(search(db, typed)) <= len(turns)

        check()


def test_the_index_follows_a_turn_that_changes(home, muster):
    log = Log(home).user("go").say("Starting alpha.")
    log.store()
    log.run("ls").say("Finished beta.").store()
    found = [
        muster("history", "search", word, "--json").json["turns"] for word in ("alpha", "beta")
    ]
    assert list(map(len, found)) == [0, 1]


def test_search_keeps_to_the_project_and_agent_asked_for(home, muster, turns):
    Log(home, "s2", folder="/work/blog").user("git-stash again").store()
    found = muster("history", "search", "stash", "--project", "Blog", "--json").json["turns"]
    assert [turn["session"] for turn in found] == ["s2"]
    assert muster("history", "search", "stash", "--agent", "codex", "--json").json == {"turns": []}
    assert "Did you mean blog?" in muster("history", "list", "--project", "blgo", code=1).stderr


def test_show_prints_the_conversation_around_a_turn_as_harmless_text(muster, turns):
    shown = muster("history", "show", turns[1].id[:6], "--output").stdout
    assert "exit 7" in shown and "Connection refused" in shown and "Migrated" in shown
    assert "\x1b" not in shown and shown.count("this turn") == 1
    assert "No stored session" in muster("history", "show", "nothing", code=1).stderr


def test_a_subagents_command_is_found_although_its_log_came_after_its_parents(home):
    parent = Log(home).user("fix it").say("On it.")
    parent.store()
    used = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "make zeppelin"}}
    record = {"type": "assistant", "sessionId": "s1", "isSidechain": True, "agentId": "a"}
    write_records(parent.path.with_name("agent-a.jsonl"), record | {"message": {"content": [used]}})
    imported(home)
    with store.history_db(home) as db:
        assert [found.session for found in search(db, "zeppelin")] == ["s1"]
