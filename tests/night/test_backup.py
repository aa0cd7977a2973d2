import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.git import git
from muster.base.home import Home
from muster.decisions.record import Answer, answers, decide, undo
from muster.night.backup import decisions_text
from muster.night.backup.backing_up import back_up
from muster.night.backup.repository import repository_of
from muster.night.backup.restore import restore
from muster.setup.health import mechanisms
from support.logs import Log
from support.programs import posix_only
from support.stored import sessions_in

SECRET = "ghp_" + "a1B2" * 9


@pytest.fixture
def remote(tmp_path, configure):
    git(tmp_path, "init", "--bare", "remote.git")
    configure(f"[backup]\nremote = '{tmp_path / 'remote.git'}'\nbranch = 'laptop'\n")
    return tmp_path / "remote.git"


@pytest.fixture
def other_home(tmp_path):
    return Home.find({"HOME": str(tmp_path / "new"), "USERPROFILE": str(tmp_path / "new")})


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def hook(remote, name, script):
    write(remote / "hooks" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)


def everything_committed(home):
    return git(repository_of(home), "log", "--all", "--patch", "--text")


def backup_health(home):
    return next(mechanism for mechanism in mechanisms(home) if mechanism.name == "backup")


def test_a_backup_is_local_by_default_and_commits_only_when_something_changed(home):
    decide(home, "Labelled a hit", Answer("label", "t1", "real"))
    first, second = back_up(home), back_up(home)
    assert (first.changed, second.changed, second.commit) == (True, False, first.commit)
    decide(home, "Labelled a hit", Answer("label", "t2", "false_alarm"))
    diff = git(repository_of(home), "diff", "--numstat", first.commit, back_up(home).commit)
    assert diff.splitlines() == ["1\t0\tdecisions/answers.jsonl", "1\t0\tdecisions/decisions.jsonl"]
    assert "local only" in backup_health(home).evidence


def test_a_file_that_drops_out_of_the_backup_is_named_once(home):
    gone = [write(home.config / "detectors.toml", ""), write(home.data / "ledgers/é.md", "# L\n")]
    last = back_up(home).commit
    for path in gone:
        path.unlink()
    notes = back_up(home).notes
    assert [note.split()[0] for note in notes] == ["config/detectors.toml", "ledgers/é.md"]
    assert all(last[:10] in note for note in notes)
    assert back_up(home).notes == []


@pytest.mark.parametrize("mend", [("restore",), ("backup", "--anyway")])
def test_decisions_lost_along_with_their_tally_are_an_alarm(muster, home, mend):
    def alarmed():
        return any(mechanism.name == "decisions" for mechanism in mechanisms(home))

    decide(home, "Labelled a hit", Answer("label", "t1", "real"))
    back_up(home)
    (home.data / "last-decision.json").unlink()
    assert not alarmed()
    home.decisions_db.unlink()
    assert alarmed()
    muster(*mend)
    assert not alarmed()


def test_the_push_goes_to_this_machines_branch_whatever_is_checked_out(home, remote):
    back_up(home)
    git(repository_of(home), "symbolic-ref", "HEAD", "refs/heads/something-else")
    decide(home, "Anything")
    assert back_up(home).commit == git(remote, "rev-parse", "laptop")
    assert git(remote, "branch", "--format=%(refname:short)") == "laptop"


@posix_only
def test_a_rejected_push_is_a_failure(muster, home, remote):
    hook(remote, "pre-receive", "echo over quota; exit 1")
    assert "over quota" in muster("backup", code=1).stderr
    assert backup_health(home).state == "dead"
    (remote / "hooks" / "pre-receive").unlink()
    muster("backup")
    assert "pushed" in backup_health(home).evidence


@posix_only
def test_a_push_that_lands_on_another_branch_is_a_failure(muster, home, remote):
    hook(remote, "post-receive", "git branch -M laptop wrong")
    assert "its laptop does not exist" in muster("backup", code=1).stderr
    assert backup_health(home).state == "dead"
    stages = muster("night", "--only", "backup", "--json", code=1).json["stages"]
    assert [stage["name"] for stage in stages if stage["status"] == "failed"] == ["backup"]


def test_a_push_that_lands_in_another_repository_is_a_failure(home, remote, tmp_path):
    back_up(home)
    git(tmp_path, "init", "--bare", "decoy.git")
    git(home.user, "config", "--global", f"url.{tmp_path / 'decoy.git'}.pushInsteadOf", str(remote))
    decide(home, "Anything")
    with pytest.raises(MusterError, match="seemed to work, but its laptop is at"):
        back_up(home)


def test_a_new_home_never_pushes_over_an_old_homes_backup(home, remote, other_home):
    decide(home, "Anything")
    made = back_up(home).commit
    write(other_home.settings_file, home.settings_file.read_text())
    with pytest.raises(MusterError, match="muster restore"):
        back_up(other_home)
    assert git(remote, "rev-parse", "laptop") == made


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_secret_stops_the_commit_and_not_the_snapshot(muster, home, configure, encoding):
    configure("[backup]\nfiles = ['~/AGENTS.md']\n")
    write(home.user / "AGENTS.md", f"# Rules\r\nUse {SECRET}\r\n".encode(encoding))
    Log(home).user("hello").store()
    said = muster("backup", code=1).stderr
    assert "AGENTS.md:2" in said
    assert SECRET not in said
    assert not repository_of(home).exists()
    assert len(list((home.data / "snapshots").iterdir())) == 1


def test_a_secret_in_the_record_is_masked_since_nobody_can_edit_it_out(home, other_home):
    decide(
        home, f"Saw {SECRET}", Answer("note", "n", "kept", {"text": f'token="{SECRET}"', "n": 1})
    )
    back_up(home)
    assert SECRET not in everything_committed(home)
    restore(other_home, str(repository_of(home)))
    assert answers(other_home, "note")[0].detail == {"text": 'token="[redacted]"', "n": 1}


def test_log_text_the_hook_log_and_old_copies_of_files_stay_out(home, configure):
    configure("[backup]\nfiles = ['~/.claude', '~/**/*', '~/nowhere.md']\n")
    write(home.user / ".claude" / "CLAUDE.md", "Be brief.\n")
    Log(home).user("private words").store()
    write(home.data / "hook-log.jsonl", '{"command": "private words"}\n')
    note = write(home.user / "note.txt", "private words\n")
    decide(home, "Edited a note", changes=[Document.read(note).edited("new\n")])
    assert back_up(home).notes == ["[backup] files: ~/nowhere.md matches nothing"]
    assert "Be brief." in everything_committed(home)
    assert "private words" not in everything_committed(home)
    configure(f"[backup]\nfiles = ['{home.data / 'hook-log.jsonl'}']\n")
    with pytest.raises(MusterError, match="never go into"):
        back_up(home)


def test_restore_rebuilds_an_empty_home_and_says_what_it_could_not(
    home, configure, remote, other_home, tmp_path
):
    more = f"files = ['~/.claude/CLAUDE.md']\nsnapshots = '{tmp_path / 'disk'}'\n"
    configure(home.settings_file.read_text() + more)
    kept = [
        home.settings_file,
        write(home.config / "guard-rules.json", "[]"),
        write(home.config / "prompts" / "route-fact.md", "Mine"),
        write(home.data / "ledgers" / "Atlas.md", b"\xef\xbb\xbf# Atlas\r\n"),
        write(home.user / ".claude" / "CLAUDE.md", "Be brief.\n"),
    ]
    shop = write(home.user / "shop" / "Atlas.md", "# Atlas\n").parent
    Log(home, session="expired", folder=str(shop)).user("hello").say("Hi.").store()
    decide(home, "Labelled", Answer("label", "t1", "real", {"why": "雪\u2028"}))
    edit = Document.read(home.user / "x.md").edited("x")
    decide(home, "Confirmed", Answer("text", "L1", "yes"), changes=[edit])
    back_up(home)

    missing = "\n".join(restore(other_home, str(remote)).missing)
    for path in kept:
        assert (other_home.user / path.relative_to(home.user)).read_bytes() == path.read_bytes()
    assert answers(other_home, "label") == answers(home, "label")
    assert sessions_in(other_home.history_db) == {"expired"}
    assert all(word in missing for word in ("Atlas.md: its folder", "Undo", "Hooks"))
    assert undo(other_home).summary == "Labelled"

    (other_home.user / "shop").mkdir()
    assert restore(other_home).restored == [other_home.user / "shop" / "Atlas.md"]
    assert back_up(other_home).commit == git(remote, "rev-parse", "laptop")


def test_restore_overwrites_nothing_and_replace_deletes_nothing(home, remote, other_home):
    decide(home, "Old", Answer("label", "old", "real"))
    back_up(home)
    write(other_home.settings_file, "# mine\n")
    decide(other_home, "New", Answer("label", "new", "real"))
    decide(other_home, "Newer")
    assert restore(other_home, str(remote)).restored == []
    assert other_home.settings_file.read_text() == "# mine\n"
    aside = restore(other_home, str(remote), replace=True).set_aside
    assert [answer.item for answer in answers(other_home, "label")] == ["old"]
    assert len(aside) == 2
    assert aside[1].read_text() == "# mine\n"


def test_after_damage_the_fresh_start_does_not_bury_the_backup(muster, home, clock):
    Log(home, session="expired").user("hello").store()
    decide(home, "Labelled", Answer("label", "t1", "real"))
    muster("backup")
    clock.advance(days=1)
    for database in (home.decisions_db, home.history_db):
        database.write_bytes(b"not a database" * 100)
        assert f"{database.name} is damaged" in muster("backup", code=1).stderr
    decide(home, "Regenerated the indexes", by_person=False)
    assert "`muster restore`" in muster("backup", code=1).stderr
    muster("restore", "--replace")
    assert [answer.item for answer in answers(home, "label")] == ["t1"]
    assert sessions_in(home.history_db) == {"expired"}
    muster("backup")


def test_lost_decisions_can_be_let_go(muster, home):
    decide(home, "Labelled", Answer("label", "t1", "real"))
    muster("backup")
    home.decisions_db.unlink()
    muster("backup", code=1)
    assert muster("backup", "--anyway", "--json").json["changed"]


def test_restore_names_the_cause_when_there_is_nothing_to_restore(muster, home, tmp_path):
    assert "--from" in muster("restore", code=1).stderr
    assert "nowhere" in muster("restore", "--from", tmp_path / "nowhere", code=1).stderr
    git(tmp_path, "init", "code")
    git(tmp_path / "code", "commit", "--allow-empty", "-m", "Start")
    assert "not a Muster backup" in muster("restore", "--from", tmp_path / "code", code=1).stderr


def test_a_backup_from_a_newer_muster_is_refused(tmp_path):
    with pytest.raises(MusterError, match="newer Muster"):
        decisions_text.load({decisions_text.SCHEMA_FILE: b'{"format": 999}'}, tmp_path / "x.db")


@settings(max_examples=12)
@given(text=st.text(max_size=30))
def test_any_text_in_a_decision_survives_the_round_trip(home, other_home, text):
    decide(home, text, Answer("any", text, text, {"text": text}))
    other_home.data.mkdir(parents=True, exist_ok=True)
    decisions_text.load(decisions_text.dump(home), other_home.decisions_db)
    assert answers(other_home, "any") == answers(home, "any")


def test_a_backup_of_nothing_is_no_sign_of_life(home):
    assert back_up(home).summary == "nothing to back up yet"
    assert backup_health(home).state == "not set up"


def test_an_old_data_folder_restores_both_halves_and_names_the_missing_vault(
    home, other_home, muster
):
    Log(home, session="s1").user("hello").say("Hi.").store()
    muster("init", "--vault", str(home.user / "notes"), "--backup", "--yes")
    missing = restore(other_home, str(home.data)).missing
    assert sessions_in(other_home.history_db) == {"s1"}
    assert any(line.startswith("The vault, ~") for line in missing)


def test_a_wrong_address_is_refused_in_one_line(home):
    with pytest.raises(MusterError) as refusal:
        restore(home, "nowhere")
    assert refusal.value.message == "nowhere: 'nowhere' does not appear to be a git repository"


@pytest.mark.parametrize("left", ["nothing", "an old copy"])
def test_restore_turns_to_the_remote_when_the_data_folder_was_lost(
    home, muster, remote, clock, tmp_path, left
):
    def decided(name):
        clock.advance(minutes=1)
        decide(home, name, Answer("label", name, "real"))

    decided("first")
    Log(home, "private").user("hello").mine()
    back_up(home)
    old = shutil.copytree(home.data, tmp_path / "old")
    decided("second")
    muster("forget", "private", "--yes")
    back_up(home)
    shutil.rmtree(home.data)
    if left == "an old copy":
        old.rename(home.data)
    decided("third")
    muster("mine")
    assert "`muster restore`" in muster("backup", code=1).stderr
    muster("restore")
    assert [one.item for one in answers(home, "label")] == ["first", "second", "third"]
    assert not sessions_in(home.history_db) and back_up(home).remote


def test_the_doctor_sees_sessions_that_an_old_copy_of_the_data_folder_lacks(
    home, muster, configure, tmp_path
):
    configure("[backup]\nsnapshots = '~/snapshots'\n")
    Log(home, "first").user("hello").mine()
    back_up(home)
    old = shutil.copytree(home.data, tmp_path / "old")
    Log(home, "second").user("hello").mine()
    back_up(home)
    shutil.rmtree(home.data)
    old.rename(home.data)
    assert "has lost 1 session" in muster("doctor", code=1).stdout


@pytest.mark.parametrize("first", ["backup", "restore"])
def test_a_damaged_local_backup_gives_way_to_the_remote(home, muster, remote, first):
    decide(home, "Labelled a hit", Answer("label", "t1", "real"))
    back_up(home)
    blob = git(repository_of(home), "rev-parse", "HEAD:decisions/answers.jsonl")
    (path := repository_of(home) / "objects" / blob[:2] / blob[2:]).chmod(0o600)
    path.write_bytes(b"")
    if first == "backup":
        assert "damaged" in muster("backup").stderr
    home.decisions_db.unlink()
    muster("restore")
    assert answers(home, "label") and back_up(home).remote


@pytest.mark.parametrize("mend", [["restore"], ["backup", "--anyway"]])
def test_lost_settings_are_an_alarm_and_do_not_bury_their_backup(home, muster, configure, mend):
    configure("[backup]\nkeep = 5\n")
    back_up(home)
    home.settings_file.unlink()
    assert "config.toml is gone" in muster("doctor", code=1).stdout
    muster("backup", code=1)
    muster(*mend)
    muster("backup"), muster("doctor")
    assert home.settings_file.exists() == (mend == ["restore"])


def test_zeroed_rules_do_not_replace_their_backup_and_restore_mends_them(home, muster):
    rules = write(home.config / "guard-rules.json", '{"rules": []}')
    back_up(home)
    rules.write_bytes(bytes(13))
    assert "keeps its last version" in muster("backup").stderr
    muster("restore")
    assert rules.read_text() == '{"rules": []}'
