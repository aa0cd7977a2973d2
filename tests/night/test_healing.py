import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import muster as package
from muster.base.database import opened
from muster.base.home import Home
from muster.decisions.record import Answer, answers, decide, undo
from muster.history import store
from muster.night.backup.healing import SCHEMAS
from muster.night.backup.restore import restore
from muster.review.today import alarms_items
from muster.setup.health import mechanisms
from muster.setup.snapshots import snapshots, take_snapshot
from muster.vault.folder import configured_vault
from muster.vault.inbox_routing import route
from muster.vault.routing import journal
from support import released
from support.logs import Log, files_holding
from support.nights import FACT, make_vault
from support.stored import sessions_in

WORD = "zqxjkv"
NIGHT = ("night", "--only", "mine", "--only", "backup")


def alarms(home):
    return {one.name: one.evidence for one in mechanisms(home) if one.failing}


def expired(home, session="old", words="the old words", **more):
    log = Log(home, session, **more).user(words).run("pytest", "1 failed", code=1)
    log.say("Fixed. All tests pass.").user("still broken").mine()
    log.path.unlink()
    return log


def change(database, sql):
    with closing(sqlite3.connect(database)) as db, db:
        db.executescript(sql)


@pytest.fixture
def disk(home, configure):
    """The parent of the snapshot folder."""
    configure("[backup]\nsnapshots = '~/disk/muster'\nkeep = 1\n")
    (home.user / "disk").mkdir()
    return home.user / "disk"


DAMAGE = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "a turn short": lambda path: change(path, "DELETE FROM turns WHERE position = 2"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_loss_is_an_alarm_until_restore_gives_old_and_new(home, muster, clock, disk, damage):
    expired(home)
    muster("backup")
    DAMAGE[damage](home.history_db)
    assert "history" in alarms(home)
    Log(home, "new").user("the new words")
    for _ in range(2):
        clock.advance(days=1)
        muster(*NIGHT, code=1)
    assert "lost 1 session" in muster("mine").stderr
    assert any(item.title.startswith("History is not whole") for item in alarms_items.items(home))
    assert "lost 1 session" in muster("doctor", code=1).stdout
    assert str(home.history_db) in muster("restore", "--json").json["restored"]
    assert sessions_in(home.history_db) == {"old", "new"}
    assert len(muster("history", "search", "words", "--json").json["turns"]) == 2
    assert "history" not in alarms(home)
    assert "mine" not in alarms(home).get("night", "")
    assert muster("restore", "--json").json["restored"] == []
    muster(*NIGHT)
    assert [claim["refuted"] for claim in muster("claims", "--json").json["claims"]] == [True]
    assert len(snapshots(home)) == 1


def test_logs_that_still_exist_end_the_alarm(home, muster):
    Log(home).user("hello").mine()
    home.history_db.unlink()
    assert "history" in alarms(home)
    muster("mine")
    assert alarms(home) == {}


def test_a_loss_from_before_the_roll_is_seen_in_the_snapshots(home, muster, clock):
    expired(home)
    muster("backup")
    home.history_db.unlink()
    (home.data / "roll.json").write_text("[")
    assert "history" in alarms(home)
    Log(home, "new").user("hello").mine()
    muster("backup")
    assert "history" in alarms(home)


def test_what_nothing_can_bring_back_is_named_and_can_be_given_up(home, muster):
    Log(home, "saved").user("hello").mine()
    muster("backup")
    expired(home)
    home.history_db.unlink()
    assert "1 session that no snapshot here holds" in muster("restore").stdout
    assert "history" in alarms(home)
    muster("backup", "--anyway")
    assert alarms(home) == {}


def test_a_session_that_went_on_after_the_loss_is_joined_up(home, muster):
    log = Log(home).user("one").say("A.").user("two").say("B.")
    log.mine()
    muster("backup")
    home.history_db.unlink()
    log.path.write_bytes(b"")
    log.user("three").mine()
    muster("restore")
    assert [(t.position, t.prompt) for t in log.turns()] == [(1, "one"), (2, "two"), (3, "three")]


def test_a_fork_read_after_the_loss_gives_its_source_back_its_turns(home, muster):
    source = Log(home).user("fix it").say("Fixed.")
    source.mine()
    muster("backup")
    copied = source.path.read_bytes().replace(b'"s1"', b'"fork"')
    source.path.unlink()
    home.history_db.unlink()
    fork = Log(home, "fork").raw(copied).user("still broken")
    fork.mine()
    muster("restore")
    assert [[t.prompt for t in log.turns()] for log in (source, fork)] == [
        ["fix it"],
        ["still broken"],
    ]
    assert alarms(home) == {}


def test_a_fork_that_loses_turns_to_its_source_or_to_forget_is_no_loss(home, muster):
    source = Log(home).user("fix it").say("Fixed.")
    text = source.path.read_bytes()
    source.path.unlink()
    Log(home, "fork").raw(text.replace(b'"s1"', b'"fork"')).user("go on").mine()
    source.raw(text).mine()
    assert alarms(home) == {}
    muster("forget", "s1", "--yes")
    assert alarms(home) == {}


def test_forget_finds_turns_that_an_old_snapshot_has_under_a_forks_name(home, muster):
    source = Log(home).user(f"fix {WORD}").run(f"git stash {WORD}").say(f"Fixed {WORD}.")
    text = source.path.read_bytes()
    source.path.unlink()
    Log(home, "fork").raw(text.replace(b'"s1"', b'"fork"')).user("still broken").mine()
    take_snapshot(home)
    source.raw(text).mine()
    muster("forget", "s1", "--yes")
    assert files_holding(home, WORD) == []


def session_tables(db):
    query = (
        "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND c.name = 'session'"
    )
    return [name for (name,) in db.execute(query)]


def test_restore_and_forget_cover_every_table(home, muster):
    expired(home)
    with opened(home.history_db, *SCHEMAS) as db:
        tables = session_tables(db)
        for table in tables:
            if not db.execute(f"SELECT 1 FROM {table}").fetchone():
                db.execute(f"INSERT INTO {table} (session) VALUES ('old')")
    assert {"opinions", "failed_calls", "evaluations", "carries", "same_mistakes"} <= {*tables}

    def holding():
        with store.history_db(home) as db:
            query = "SELECT 1 FROM {} WHERE session = 'old'"
            return [table for table in tables if db.execute(query.format(table)).fetchone()]

    muster("backup")
    home.history_db.unlink()
    Log(home, "new").user("hello").mine()
    home.config.mkdir(parents=True, exist_ok=True)
    (home.config / "detectors.toml").write_text("[")  # a scan would drop the made-up findings
    muster("restore")
    assert holding() == tables
    muster("forget", "old", "--yes")
    muster("restore")
    assert holding() == []


def test_every_schema_of_history_is_merged():
    sources = Path(package.__file__).parent.rglob("*.py")
    named = {n for p in sources for n in re.findall(r'= Schema\("(\w+)"', p.read_text("utf-8"))}
    in_decisions = {"decisions", "routing", "eval"}
    assert {schema.name for schema in SCHEMAS} == named - in_decisions


def test_a_snapshot_of_the_first_format_merges_and_is_left_as_it_was(home, muster):
    released.unpack(home.user)
    (snapshot,) = snapshots(home)
    before, saved = snapshot.read_bytes(), sessions_in(snapshot)
    shutil.rmtree(home.user / ".claude" / "projects")
    home.history_db.unlink()
    assert "history" in alarms(home)
    Log(home, "new").user("hello").mine()
    muster("restore", "--branch", "muster/laptop")
    muster("mine")
    assert sessions_in(home.history_db) >= {*saved, "new"}
    assert muster("history", "search", "checkout button", "--json").json["turns"]
    assert snapshot.read_bytes() == before


@pytest.mark.parametrize("command", ["restore", "backup"])
def test_claims_in_a_session_that_is_redacted_again_are_found_at_once(home, muster, command):
    expired(home)
    muster("backup")
    old = snapshots(home)[0] if command == "restore" else home.history_db
    change(old, "UPDATE calls SET output = 'DB_PASSWORD=k8Vq2mZx71LpW0a'")
    change(old, "DELETE FROM history_state WHERE name LIKE 'redacted %'")
    if command == "restore":
        home.history_db.unlink()
    muster(command)
    with store.history_db(home) as db:
        assert db.execute("SELECT count(*) FROM episodes").fetchone()[0] == 1
        assert "k8Vq" not in db.execute("SELECT output FROM calls").fetchone()[0]


@pytest.mark.parametrize("left", ["nothing", "a mount point", "an empty folder"])
@pytest.mark.parametrize("what", [["old"], ["--project", "client"]])
def test_forget_waits_for_an_unplugged_disk(home, muster, clock, disk, left, what):
    expired(home, words=WORD, folder="/work/client")
    Log(home, "kept").user("hello").mine()
    muster("backup")
    away = disk.rename(home.user / "away")
    if left != "nothing":
        (disk if left == "a mount point" else disk / "muster").mkdir(parents=True)
    assert str(disk / "muster") in muster("forget", *what, "--yes", code=1).stderr
    muster("backup", code=1)
    assert "forget" in alarms(home)
    assert snapshots(home) == []
    shutil.rmtree(disk, ignore_errors=True)
    away.rename(disk)
    muster("restore" if left == "nothing" else "backup")
    assert "forget" not in alarms(home)
    assert sessions_in(home.history_db) == {"kept"}
    assert files_holding(home, WORD) == []
    assert not any(WORD.encode() in path.read_bytes() for path in snapshots(home))


def test_a_projects_session_that_only_the_absent_disk_has_is_forgotten_too(home, muster, disk):
    expired(home, words=WORD, folder="/work/client")
    muster("backup")
    home.history_db.unlink()
    Log(home, "new", folder="/work/client").user("hello").mine()
    away = disk.rename(home.user / "away")
    muster("forget", "--project", "client", "--yes", code=1)
    assert "not finished" in muster("forget", "--unblock", "client", code=1).stderr
    away.rename(disk)
    muster("backup")
    muster("forget", "--unblock", "client")
    muster("restore")
    assert (sessions_in(home.history_db), alarms(home)) == (set(), {})


def test_a_disk_that_is_gone_for_good_can_be_given_up(home, muster, disk):
    expired(home)
    muster("backup")
    shutil.rmtree(disk / "muster")
    muster("forget", "old", "--yes", code=1)
    muster("backup", "--anyway")
    assert alarms(home) == {}


def test_older_decisions_and_an_uncleaned_copy_bring_nothing_back(home, muster, tmp_path):
    log = Log(home, "private").user(WORD)
    log.mine()
    decide(home, "Labelled", Answer("label", "t1", "real"))
    muster("backup")
    copy = shutil.copytree(home.data / "snapshots", tmp_path / "copy")
    muster("forget", "private", "--yes")
    home.decisions_db.unlink()
    home.history_db.unlink()
    log.mine()
    muster("restore", "--snapshots", copy)
    assert files_holding(home, WORD) == []


def test_a_snapshot_that_cannot_be_opened_is_kept_and_named(home, muster, clock, disk):
    expired(home)
    only = take_snapshot(home)
    whole = only.read_bytes()
    only.write_bytes(b"locked" + whole[6:])
    home.history_db.unlink()
    Log(home, "new").user("hello").mine()
    clock.advance(days=1)
    assert only.name in muster("backup").stderr
    assert only.name in muster("restore").stdout
    only.write_bytes(whole)
    muster("restore")
    assert sessions_in(home.history_db) == {"old", "new"}


def test_snapshots_on_a_windows_share_are_read_like_any_others(
    home, muster, clock, disk, monkeypatch
):
    plain = Path.as_uri

    def as_on_windows(path):
        shared = path.is_relative_to(disk)
        return (
            f"file:{PureWindowsPath('//nas/share', path.name).as_posix()}"
            if shared
            else plain(path)
        )

    monkeypatch.setattr(Path, "as_uri", as_on_windows)
    expired(home)
    expired(home, "private", WORD)
    only = take_snapshot(home)
    home.history_db.unlink()
    Log(home, "new").user("hello").mine()
    clock.advance(days=1)
    muster("backup")
    muster("forget", "private", "--yes")
    muster("restore")
    assert sessions_in(only) == {"old"}
    assert sessions_in(home.history_db) == {"old", "new"}


def test_a_snapshot_never_takes_the_name_of_another(home, clock):
    expired(home)
    only = take_snapshot(home)
    home.history_db.unlink()
    Log(home, "new").user("hello").mine()
    assert take_snapshot(home) != only
    assert sessions_in(only) == {"old"}


def test_lost_decisions_are_an_alarm_and_restore_keeps_those_made_since(home, muster, clock):
    decide(home, "Labelled", Answer("label", "old", "real"))
    muster("backup")
    home.decisions_db.write_bytes(b"")
    assert "decisions" in alarms(home)
    clock.advance(days=1)
    for item in ("new", "undone"):
        decide(home, f"Labelled {item}", Answer("label", item, "real"))
    undo(home)
    assert "decisions" in alarms(home)
    for _ in range(2):
        muster("restore")
        assert [answer.item for answer in answers(home, "label")] == ["old", "new"]
    assert alarms(home) == {}
    assert undo(home).summary == "Labelled new"
    muster("backup")


def test_decisions_that_no_backup_has_are_named_until_given_up(home, muster, clock):
    decide(home, "Labelled", Answer("label", "old", "real"))
    muster("backup")
    clock.advance(hours=1)
    decide(home, "Labelled", Answer("label", "late", "real"))
    home.decisions_db.unlink()
    assert "Decisions made since the last backup" in muster("restore").stdout
    assert "decisions" in alarms(home)
    muster("backup", "--anyway")
    assert alarms(home) == {}


def test_routings_journal_comes_back_on_another_machine(home, muster, tmp_path):
    root = make_vault(home, under_git=False)
    (root / "_inbox.md").write_text(f"- {FACT}\n- Something of no note at all\n")
    muster("night", "--only", "route", "--only", "backup")
    vault = configured_vault(home)
    filed, waits = journal.departures(vault, echoed=True), journal.waits(vault)
    assert [fact.fact for _, fact in filed] == [FACT]
    assert len(waits) == 1
    other = Home.find({"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)})
    shutil.copytree(root, tmp_path / "notes")
    other.config.mkdir(parents=True)
    other.settings_file.write_text("[vault]\nfolder = '~/notes'\n")
    restore(other, str(home.data))
    moved = configured_vault(other)
    assert route(moved).no_echo == []
    assert (journal.departures(moved, echoed=True), journal.waits(moved)) == (filed, waits)


def test_a_disk_that_never_had_a_snapshot_ends_the_wait_by_returning(home, muster, disk):
    expired(home)
    disk.rmdir()
    muster("backup", code=1)
    muster("forget", "old", "--yes", code=1)
    disk.mkdir()
    muster("backup")
    assert alarms(home) == {}
