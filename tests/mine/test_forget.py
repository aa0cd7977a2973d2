import pytest

from muster.base import hook_log
from muster.decisions.record import undo
from muster.history import erasing, saving, store
from muster.setup.snapshots import take_snapshot
from support.logs import Log, files_holding
from support.stored import sessions_in

WORD = "zqxjkv"


@pytest.fixture
def private(home):
    """A session that has the word in every place where text is stored, beside one that stays."""
    Log(home, "kept").user("public words").say("Fixed.").user("still broken")
    log = Log(home, "private-1", folder="/work/client").user(f"fix {WORD}").edit(f"{WORD}.py")
    log.run(f"git stash {WORD}").run(f"pytest {WORD}", f"1 failed {WORD}", code=1)
    log.say(f"Fixed {WORD}. All tests pass.").user(f"{WORD} is still broken").mine()
    return log


def hook_saw(home, session):
    fired = {"command": f"git stash {WORD}", "rules": [{"rule": "git-stash"}]}
    hook_log.append(str(home.data), "evaluation", "claude", session, "/work/client", **fired)


def stored(home):
    with store.history_db(home) as db:
        return {session.session for session in store.sessions(db)}


@pytest.mark.parametrize("what", [["priv"], ["--project", "client"]])
def test_no_trace_is_left_in_any_file_and_it_is_not_imported_again(home, muster, private, what):
    snapshot = take_snapshot(home)
    hook_saw(home, "private-1")
    assert len(files_holding(home, WORD)) == 3
    with store.history_db(home):  # as when the app is open, so that the WAL file stays
        muster("forget", *what, "--yes")
        assert files_holding(home, WORD) == []
    hook_saw(home, "private-1")
    private.user(f"more {WORD}").mine()
    assert files_holding(home, WORD) == []
    assert stored(home) == sessions_in(snapshot) == {"kept"}
    assert len(muster("history", "search", "public", "--json").json["turns"]) == 1


def test_nothing_is_forgotten_without_confirmation(home, muster, private):
    assert "--yes" in muster("forget", "private-1", code=1).stderr
    assert "private-1" in stored(home)


def test_it_stays_forgotten_through_undo_and_the_loss_of_history(home, muster, private):
    muster("forget", "private-1", "--yes")
    assert undo(home) is None
    home.history_db.unlink()
    private.mine()
    assert stored(home) == {"kept"}


def test_a_session_that_only_a_snapshot_holds_can_be_forgotten(home, muster, private):
    take_snapshot(home)
    home.history_db.unlink()
    muster("forget", "private-1", "--yes")
    assert files_holding(home, WORD) == []


def test_a_fork_does_not_bring_back_the_turns_that_it_copied(home, muster, private):
    copied = private.path.read_bytes().replace(b'"private-1"', b'"fork"')
    muster("forget", "private-1", "--yes")
    assert [turn.prompt for turn in Log(home, "fork").raw(copied).user("new").mine()] == ["new"]
    assert files_holding(home, WORD) == []


def test_a_forgotten_forks_reply_leaves_the_claim_that_it_refuted(home, muster):
    source = Log(home).user("fix it").say("Fixed.")
    source.mine()
    copied = source.path.read_bytes().replace(b'"s1"', b'"fork"')
    Log(home, "fork").raw(copied).user(f"still broken {WORD}").mine()
    muster("forget", "fork", "--yes")
    assert files_holding(home, WORD) == []
    assert [claim["refuted"] for claim in muster("claims", "--json").json["claims"]] == [False]


def test_a_forgotten_project_stays_out_until_it_is_unblocked(home, muster, private):
    hook_saw(home, "known only to a hook")
    private.mine()
    muster("forget", "--project", "client", "--yes")
    Log(home, "later", folder="/work/client").user("hello").mine()
    assert (stored(home), files_holding(home, WORD)) == ({"kept"}, [])
    muster("forget", "--unblock", "client")
    private.mine()
    assert stored(home) == {"kept", "later"}


def test_a_copy_that_cannot_be_cleaned_is_named_and_left(home, muster, private):
    (damaged := home.data / "history.db.damaged-1").write_text(f"rubbish {WORD} " * 99)
    assert damaged.name in muster("forget", "private-1", "--yes", code=1).stderr
    assert files_holding(home, WORD) == [damaged.name]


def test_an_id_that_could_be_two_sessions_is_refused(home, muster, private):
    Log(home, "private-2").user("hello").store()
    assert "could be 2 sessions" in muster("forget", "priv", "--yes", code=1).stderr


def test_forgetting_again_cleans_what_an_interrupted_try_left_in_free_pages(
    home, muster, private, monkeypatch
):
    def without_compacting(db, sessions, drop_quotes, turns):
        db.execute("PRAGMA secure_delete=OFF")
        saving.remove_sessions(db, sessions)

    with monkeypatch.context() as interrupted:
        interrupted.setattr(erasing, "erase", without_compacting)
        muster("forget", "priv", "--yes")
    assert files_holding(home, WORD)
    muster("forget", "priv", "--yes")
    assert files_holding(home, WORD) == []
