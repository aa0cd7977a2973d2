import os
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from muster.base.errors import MusterError
from muster.base.git import git
from muster.base.home import Home
from muster.history import store
from muster.history.importer import import_logs
from muster.history.last_import import last_import
from support.logs import Log, imported, write_records
from support.recordings import recording


def story(home, session="s1", **where):
    return Log(home, session, **where).user("fix it").run("pytest").say("Fixed.").user("thanks")


@pytest.mark.parametrize(
    ("variable", "name", "usual", "moved"),
    [
        ("CLAUDE_CONFIG_DIR", "claude-2.0", ".claude/projects/a", "projects/a"),
        ("CODEX_HOME", "codex-bare", ".codex/archived_sessions", "sessions"),
        ("COPILOT_HOME", "copilot-1.0.40", ".copilot", "."),
        ("GEMINI_CLI_HOME", "gemini-0.38", ".gemini/tmp", ".gemini/tmp"),
    ],
)
def test_logs_are_found_in_the_usual_place_or_by_its_variable(
    home, tmp_path, variable, name, usual, moved
):
    shutil.copytree(recording(name), home.user / usual)
    shutil.copytree(recording(name), tmp_path / "agent" / moved)
    other = Home.find({"HOME": str(tmp_path / "other"), variable: str(tmp_path / "agent")})
    assert imported(home)[1] == imported(other)[1] != []


def test_folders_from_the_settings_are_read_and_a_missing_one_is_named(home, configure):
    shutil.copytree(recording("codex-bare"), home.user / "laptop")
    (home.user / "laptop" / "README.md").write_text("Not a log.")
    configure('[history]\nfolders = ["~/laptop", "~/unplugged"]')
    run, turns = imported(home)
    assert len(turns) == 1 and [Path(p.path).name for p in run.problems] == ["unplugged"]


def test_an_unchanged_log_is_not_read_again_and_changes_no_revision(home):
    story(home).store()
    with store.history_db(home) as db:
        seen = store.revision(db)
        assert (import_logs(home, db).files, store.changed_sessions(db, seen)) == (0, [])


def test_a_grown_log_is_read_from_its_last_turn_only(home):
    log = Log(home).user("." * 5_000).say("Old words.").user("." * 5_000).user("last")
    log.store()
    log.path.write_bytes(log.path.read_bytes().replace(b"Old words", b"Unnoticed"))
    turns = log.say("New words.").store()
    assert (turns[0].prose, turns[-1].prose) == ("Old words.", "New words.")


def test_a_half_line_is_read_once_it_is_completed(home):
    log = story(home)
    whole = log.path.read_bytes()
    log.path.write_bytes(whole[:-20])
    assert "unfinished" in imported(home)[0].problems[0].reason
    run, turns = imported(home, log.raw(whole[-20:]).path)
    assert (run.skipped_records, turns[-1].prompt) == (0, "thanks")


@pytest.mark.parametrize("lines_left", [None, 0, 1, 2])
def test_turns_stay_whole_when_their_log_is_deleted_or_truncated(home, lines_left):
    log = story(home)
    before = log.store()
    log.path.write_bytes(b"".join(log.path.read_bytes().splitlines(keepends=True)[:lines_left]))
    if lines_left is None:
        log.path.unlink()
    assert imported(home)[1] == before


@pytest.mark.skipif(os.name == "nt", reason="there, ctime is the time of creation")
def test_a_log_rewritten_at_the_same_size_and_time_adds_to_what_is_stored(home):
    log = story(home)
    log.store()
    was = log.path.stat()
    log.path.write_bytes(
        log.path.read_bytes().replace(b"s1-", b"s9-").replace(b"fix it", b"add it")
    )
    os.utime(log.path, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert [turn.prompt for turn in log.store()] == ["fix it", "thanks", "add it", "thanks"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
def test_unreadable_files_are_named_each_time_and_the_rest_is_imported(home):
    folder = story(home).path.parent
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "dangling.jsonl").symlink_to("nowhere")
    (folder / "loop").symlink_to(folder)
    (folder / "binary.jsonl").write_bytes(bytes(range(1, 99)))
    for _ in range(2):
        run, turns = imported(home)
        assert (run.unreadable_files, len(turns)) == (3, 2)
    assert last_import(home).problems == run.problems


def test_a_format_that_gives_no_messages_is_reported_until_one_does(home):
    write_records(home.user / ".codex/sessions/rollout-a.jsonl", *[{"kind": "new"}] * 30)
    assert [imported(home)[0].silent for _ in range(2)] == [["codex"], ["codex"]]
    shutil.copytree(recording("codex-bare"), home.user / ".codex/sessions/more")
    assert imported(home)[0].silent == []


def test_a_forks_reply_marks_its_source_as_changed(home):
    source = Log(home).user("fix it").say("Fixed.")
    (claim,) = source.store()
    fork = Log(home, "s2").raw(source.path.read_bytes().replace(b'"s1"', b'"s2"')).user("no")
    with store.history_db(home) as db:
        seen = store.revision(db)
        (reply,) = fork.store()
        assert sorted(store.changed_sessions(db, seen)) == ["s1", "s2"]
        assert (store.reply_to(db, claim.id), store.conversation(db, "s2")) == (
            reply,
            [claim, reply],
        )


def test_progress_rises_to_the_size_of_what_is_new(home):
    sizes, told = [story(home, name).path.stat().st_size for name in "ab"], []
    with store.history_db(home) as db:
        import_logs(home, db, progress=lambda *step: told.append(step))
    assert told == [(sizes[0], sum(sizes)), (sum(sizes), sum(sizes))]


def test_a_full_disk_loses_nothing_and_a_rerun_completes(home):
    before = story(home).store()
    Log(home, "s2").user("word " * 20_000)
    with pytest.raises(MusterError, match="disk is full"), store.history_db(home) as db:
        db.execute(f"PRAGMA max_page_count={db.execute('PRAGMA page_count').fetchone()[0]}")
        import_logs(home, db)
    assert imported(home)[1][:-1] == before


def test_a_corrupt_database_is_set_aside_and_the_next_import_starts_afresh(home):
    before = story(home).store()
    home.history_db.write_bytes(b"rubbish" * 999)
    with pytest.raises(MusterError, match="muster restore"):
        imported(home)
    assert [p.read_bytes() for p in home.data.glob("history.db.damaged-*")] == [b"rubbish" * 999]
    assert imported(home)[1] == before


def test_a_database_from_a_newer_muster_is_refused_untouched(home):
    story(home).store()
    with closing(sqlite3.connect(home.history_db)) as db:
        db.execute("PRAGMA user_version=99")
    before = home.history_db.read_bytes()
    with pytest.raises(MusterError, match="newer Muster"):
        imported(home)
    assert home.history_db.read_bytes() == before


@pytest.mark.parametrize("pruned", [False, True])
def test_a_deleted_worktree_stays_in_its_project(home, tmp_path, pruned):
    (shop := tmp_path / "shop").mkdir()
    git(shop, "init", "-q")
    git(shop, "commit", "-q", "--allow-empty", "-m", "Start")
    git(shop, "worktree", "add", "-q", str(fix := tmp_path / "fix"))
    story(home, "b", folder=shop)
    if pruned:
        imported(home)
        git(shop, "worktree", "remove", str(fix))
    shutil.rmtree(fix, ignore_errors=True)
    story(home, "a", folder=fix / "src")
    assert {turn.project for turn in imported(home)[1]} == {shop.as_posix()}


def test_a_new_alias_moves_stored_sessions(home, configure):
    story(home).store()
    configure('[history.aliases]\n"/work/shop" = "git@example.com:team/shop.git"')
    assert {turn.project for turn in imported(home)[1]} == {"example.com/team/shop"}


@pytest.mark.parametrize("name", ["client-a", "Client-*", "/clients", "/clients/client-a/"])
def test_an_excluded_project_is_not_imported_until_it_is_let_in(home, configure, name):
    story(home, "a", folder="/clients/client-a")
    story(home, "b")
    configure(f'[history]\nexclude = ["{name}"]')
    assert {turn.session for turn in imported(home)[1]} == {"b"}
    configure("")
    assert {turn.session for turn in imported(home)[1]} == {"a", "b"}


def test_an_excluded_session_stays_out_when_it_moves_to_another_folder(home, configure):
    configure('[history]\nexclude = ["client"]')
    log = story(home, folder="/work/client")
    log.folder = "/tmp"
    log.user("elsewhere").store()
    assert log.user("and more").store() == []


@pytest.mark.parametrize("folder", ["", "C:\\temp", "a\\u0000"])
def test_a_folder_that_cannot_be_meant_is_refused_by_name(home, configure, folder):
    configure(f'[history]\nfolders = ["{folder}"]')
    with pytest.raises(MusterError, match=r"config\.toml: a \[history\] folder"):
        imported(home)


def test_colour_codes_do_not_hide_a_secret_in_a_prompt(home):
    (turn,) = Log(home).user("\x1b[32mDB_PASSWORD\x1b[0m=" + "walnutgrove").store()
    assert turn.prompt == "DB_PASSWORD=[redacted]"


def test_a_session_in_two_logs_is_in_order_when_the_later_is_read_first(home, clock):
    later = Log(home, "later", "/work/shop/web", at=clock.now - timedelta(days=1))
    later.user("Third.").say("Done.")
    later.path.write_bytes(later.path.read_bytes().replace(b'Id": "later"', b'Id": "s"'))
    later.store()
    earlier = Log(home, "s", "/work/shop", at=clock.now - timedelta(days=2))
    earlier.user("First.").say("Done.").user("Second.").say("Done.").store()
    with store.history_db(home) as db:
        prompts = [turn.prompt for turn in store.session_turns(db, "s")]
        assert prompts == ["First.", "Second.", "Third."]
        assert [one.folder for one in store.sessions(db)] == ["/work/shop"]
