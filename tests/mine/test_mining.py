import json
import os
import subprocess
import sys

import pytest

from muster.base import hook_log
from muster.base.home import Home
from muster.history import store
from muster.mine.mining import mine
from support.hooks import Agent
from support.logs import Log, files_holding, imported
from support.secrets import SECRETS

MUSTER = [sys.executable, "-m", "muster"]

# Dies without warning before its Nth statement that writes, as `kill -9` would have it.
KILLED_MINE = """
import os, sqlite3, sys, sqlite_utils
from muster.base.home import Home
from muster.history import importer
from muster.mine.mining import mine

importer._ROWS_A_COMMIT, connect = 1, sqlite3.connect

def doomed(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(count_down)
    return db

def count_down(statement):
    global left
    left -= statement.split()[0] in ("INSERT", "UPDATE", "DELETE", "COMMIT", "CREATE")
    if not left:
        os.kill(os.getpid(), 9)

sqlite3.connect = doomed
for left in range(3, 10_000, 13):
    home = Home.find({**os.environ, "MUSTER_HOME": f"{sys.argv[1]}/{left}"})
    if not (child := os.fork()):
        mine(home)
        os._exit(0)
    if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
        break
"""


def story(home, session="s1", **where):
    log = Log(home, session, **where).user("fix it").edit("a.py").run("git stash")
    return log.run("pytest", "1 failed", code=1).say("Fixed. All tests pass.").user("still broken")


def contents(home):
    tables = ("calls", "hits", "claims", "firings", "turns_fts")
    with store.history_db(home) as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        rows = [sorted(map(tuple, db.execute(f"SELECT * FROM {table}"))) for table in tables]
    return imported(home, home.user / "nothing")[1], rows


def test_mine_gives_the_totals_stored_and_this_runs_damage(home, muster):
    story(home).raw(b"{torn\n")
    first, again = muster("mine", "--json"), muster("mine", "--json")
    totals = {"sessions": 1, "human_messages": 2, "tool_calls": 3, "unreadable_files": 0}
    assert first.json.items() >= (totals | {"skipped_records": 1}).items()
    assert again.json.items() >= (totals | {"skipped_records": 0}).items()
    assert "s1.jsonl:10: not valid JSON" in first.stderr


def test_with_paths_only_those_are_read(home, muster):
    story(home, "a")
    assert "1 session," in muster("mine", story(home, "b").path).stdout


def test_a_file_that_is_no_log_fails_by_name(muster, tmp_path):
    (tmp_path / "notes.txt").write_text("Shopping list")
    assert "notes.txt: not a log" in muster("mine", tmp_path / "notes.txt", code=1).stderr


def test_with_no_logs_it_says_where_it_looked(muster):
    assert os.path.join(".codex", "sessions") in muster("mine").stderr


def test_broken_detectors_are_reported_and_the_import_is_kept(home, muster, configure):
    configure("")
    (home.config / "detectors.toml").write_text("[[oops")
    log = story(home)
    assert "detectors.toml:1" in muster("mine", code=1).stderr
    assert len(log.turns()) == 2


def test_a_changed_rule_file_is_replayed_although_no_log_changed(home, configure):
    story(home).mine()
    before = contents(home)
    configure("")
    rule = {"match": [{"program": "pytest"}], "must_match": ["pytest"]}
    rule |= {"id": "no-pytest", "reason": "Slow.", "instead": "Use make.", "must_not_match": ["ls"]}
    (home.config / "guard-rules.json").write_text(json.dumps({"rules": [rule]}))
    mine(home)
    assert contents(home) != before


def test_no_planted_secret_is_in_any_file_that_muster_wrote(home, muster):
    log = Log(home)
    for written in SECRETS:
        log.user(f"use {written}").run(f"git stash; echo {written}", f"{written}\n" * 99, code=1)
        log.call("Fetch", {"path": written}, written).say(f"Fixed with {written}").user(
            "still broken"
        )
        Agent(home, home.user).run(f"git stash; echo {written}")
    assert files_holding(home, "[redacted]") == [hook_log.NAME]
    for command in (["report"], ["mine"], ["night"], ["export", home.data / "export"]):
        assert [secret for secret in SECRETS.values() if files_holding(home, secret)] == []
        muster(*command)
    assert [secret for secret in SECRETS.values() if files_holding(home, secret)] == []
    assert "turns.jsonl" in files_holding(home, "[redacted]")


def test_what_hooks_saw_in_an_excluded_project_is_not_stored(home, configure):
    configure('[history]\nexclude = ["client"]')
    for folder in ("client", "shop"):
        fired = {"command": f"git stash {folder}-words", "rules": [{"rule": "git-stash"}]}
        hook_log.append(str(home.data), "evaluation", "claude", folder, f"/work/{folder}", **fired)
    mine(home)
    assert files_holding(home, "shop-words") and not files_holding(home, "client-words")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_after_a_kill_at_any_point_a_rerun_equals_a_clean_import(home, tmp_path):
    for session in "ab":
        story(home, session)
    subprocess.run([sys.executable, "-c", KILLED_MINE, tmp_path], check=True)
    mine(home)
    killed = [Home.find({**home.env, "MUSTER_HOME": str(path)}) for path in tmp_path.iterdir()]
    assert len(killed) > 8
    for survivor in killed:
        mine(survivor)
        assert contents(survivor) == contents(home)


@pytest.mark.skipif(os.name != "posix", reason="needs permissions")
def test_a_log_that_may_not_be_read_is_named_and_the_rest_is_imported(home):
    story(home, "a").path.chmod(0)
    story(home, "b")
    # Root may read anything, unless it gives that up.
    humble = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
    command = [*(humble if os.geteuid() == 0 else []), *MUSTER, "mine", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (result["sessions"], result["problems"][0]["reason"]) == (1, "Permission denied")
