"""Slips at the command line end in a message, whichever command they are made in."""

import os
import subprocess
import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.mark.parametrize("command", [("claims", "--project"), ("ledger", "draft")])
def test_an_argument_that_is_not_utf8_is_named(muster, command):
    muster("mine")
    assert "“caf\ufffd” is not valid UTF-8" in muster(*command, "caf\udce9", code=1).stderr


@posix_only
def test_a_deleted_working_folder_is_named(home, muster, monkeypatch):
    (gone := home.user / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert "current folder no longer exists" in muster("ledger", "list", code=1).stderr


def test_a_file_in_place_of_the_data_folder_is_named(home, muster):
    home.data.parent.mkdir(parents=True)
    home.data.touch()
    assert "A file stands where a folder is needed" in muster("mine", code=1).stderr


@posix_only
def test_a_closed_stdin_is_an_empty_one():
    command = [sys.executable, "-m", "muster", "detect"]
    done = subprocess.run(command, capture_output=True, preexec_fn=lambda: os.close(0), check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_text_may_start_with_a_dash(muster):
    assert muster("ledger", "carry", "- fix the list", "--json").json["entries"] == []
    muster("task", "start")
    muster("task", "step", "--force is gone")
    assert muster("task", "show", "--json").json["task"]["completed_steps"] == ["--force is gone"]


@pytest.mark.parametrize("number", ["0", "-1"])
def test_a_now_line_is_counted_from_one(home, muster, number):
    (home.user / "Shop.md").write_text("---\ntype: project\n---\n## Now\n- Open\n")
    (home.user / "_inbox.md").write_text("- Closed on Mondays\n")
    refused = muster("inbox", "file", 1, "Shop", "--replace", number, "--vault", home.user, code=1)
    assert "Count its lines from 1" in refused.stderr


def test_settings_pasted_with_their_code_fence_say_so(muster, configure):
    configure("```toml\n[history]\n```\n")
    assert "Remove the ``` lines" in muster("mine", code=1).stderr


@pytest.mark.parametrize("pattern", ["Cafe\u0301 check", "Caf\xe9\xa0check"])
def test_a_pattern_matches_however_an_editor_spelt_it(home, muster, pattern):
    exchange = '{"assistant": "Fixed it.", "reply": "Caf\\u00e9 check: still broken"}'
    assert '"refuted": true' in muster("detect", stdin=exchange).stdout
    home.config.mkdir(parents=True)
    exclusion = f"[[exclusion]]\ndetector = 'refuted'\npattern = '{pattern}'\n"
    (home.config / "detectors.toml").write_text(exclusion, encoding="utf-8")
    assert '"refuted": false' in muster("detect", stdin=exchange).stdout


def test_a_tilde_that_the_shell_left_is_the_home_folder(home, muster):
    muster("init", "--vault=~/notes", "--yes")
    muster("export", "~/out")
    assert (home.user / "notes" / "_inbox.md").exists()
    assert (home.user / "out" / "turns.jsonl").exists()
    assert not (home.user / "~").exists()
