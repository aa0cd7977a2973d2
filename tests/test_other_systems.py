"""What differs on Windows and macOS. These run everywhere, and under `make wine`."""

import errno
import json
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from muster.agents import hook_setup, wire
from muster.agents.claude import hook_setup as claude_setup
from muster.base import git, hook_log, windows_files
from muster.base.change import Change, FileMovedOn
from muster.base.database import sqlite_address
from muster.base.errors import MusterError, explain
from muster.model import process
from muster.setup.hooks import installing
from muster.vault.inbox import capture
from muster.vault.routing.route import route
from support.billing_vault import BILLING, billing_vault, text_of
from support.hooks import Agent

WINDOWS = sys.platform == "win32"
windows_only = pytest.mark.skipif(not WINDOWS, reason="only Windows does this")

APPENDS = """
import sys
from muster.base import hook_log
print(flush=True)
sys.stdin.read()
for number in range(150):
    hook_log.append(sys.argv[1], "evaluation", "claude", "s1", "/shop", number=number)
"""
TICKS = """
import sys, time
for _ in range(300):
    with open(sys.argv[1], "a") as ticks:
        ticks.write(".")
    time.sleep(0.05)
"""


def test_hooks_in_parallel_processes_lose_no_record(home):
    command, pipe = [sys.executable, "-c", APPENDS, home.data], subprocess.PIPE
    hooks = [subprocess.Popen(command, stdin=pipe, stdout=pipe) for _ in range(6)]
    for hook in hooks:
        hook.stdout.readline()
    for hook in hooks:
        hook.stdin.close()

    assert [hook.wait() for hook in hooks] == [0] * 6
    assert len({record["id"] for record in hook_log.waiting(str(home.data))}) == 900


def test_a_model_behind_a_shim_ends_with_it(home, monkeypatch):
    script, ticks, shim = (home.user / name for name in ("model.py", "ticks", "model.cmd"))
    script.write_text(TICKS)
    call = f'"{sys.executable}" "{script}" "{ticks}"'
    shim.write_text(f"@{call}\n" if WINDOWS else f"#!/bin/sh\n{call}\ntrue\n")
    shim.chmod(0o755)
    wait = process._wait

    def once_it_runs(shim, *limits):
        while not ticks.exists() and shim.poll() is None:
            time.sleep(0.05)
        wait(shim, *limits)

    monkeypatch.setattr(process, "_wait", once_it_runs)
    with pytest.raises(process.Stopped):
        process.run([str(shim)], "", home.env, 0.1)

    time.sleep(0.2)
    at_the_end = ticks.read_text()
    time.sleep(0.5)
    assert ticks.read_text() == at_the_end


def test_routing_waits_for_a_note_that_is_held_open(home, clock):
    vault = billing_vault(home)
    capture(vault, "BILLING retries three times")
    threading.Timer(1, (vault.root / BILLING).open("rb").close).start()

    assert len(route(vault).filed) == 1
    assert "retries three times" in text_of(vault, BILLING)


def test_what_the_holder_of_a_file_saves_meanwhile_is_kept(home, monkeypatch):
    (note := home.user / "note.md").write_bytes(b"old")

    def held(draft, target):
        note.write_bytes(b"theirs")
        raise PermissionError

    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(FileMovedOn):
        Change(note, b"old", b"ours").apply()
    assert [file.read_bytes() for file in home.user.iterdir()] == [b"theirs"]


@windows_only
def test_a_file_that_stays_open_is_named_and_left_whole(home, monkeypatch):
    monkeypatch.setattr(windows_files, "PATIENCE_SECONDS", 0.1)
    (note := home.user / "note.md").write_bytes(b"old")

    with note.open("rb"), pytest.raises(MusterError, match=r"note\.md.*\nClose any program"):
        Change(note, b"old", b"new").apply()
    assert [file.read_bytes() for file in home.user.iterdir()] == [b"old"]


def test_history_in_the_current_folder_is_found_with_no_pwd(home, muster, monkeypatch):
    recorded = next((Path(__file__).parent / "agents/specstory/data").rglob("*.md"))
    (history := home.user / "shop" / ".specstory" / "history").mkdir(parents=True)
    shutil.copy(recorded, history)
    monkeypatch.chdir(home.user / "shop")

    muster("mine")

    with closing(sqlite3.connect(home.history_db)) as db:
        assert db.execute("SELECT count(*) FROM turns").fetchone()[0]


def test_claude_code_gets_the_form_of_the_shell_that_windows_has(home, monkeypatch):
    monkeypatch.setattr(claude_setup, "system_shell", lambda: "powershell")
    monkeypatch.setenv("PATH", "")

    def handler():
        (change := installing.plan(home, "claude")).apply()
        [group] = json.loads(change.after)["hooks"]["PreToolUse"]
        return group["hooks"][0]["shell"], group["hooks"][0]["command"].startswith("try {")

    assert handler() == ("powershell", True)
    (bash := home.user / "bash.exe").touch()
    monkeypatch.setenv("CLAUDE_CODE_GIT_BASH_PATH", str(bash))
    assert handler() == ("bash", False)


@pytest.mark.skipif(WINDOWS, reason="Wine has no shell to try a hook in")
def test_an_agent_whose_shell_is_missing_costs_the_others_nothing(home, muster, monkeypatch):
    monkeypatch.setattr(hook_setup.hook_setups()["claude"], "bash", lambda: "no-such-shell")

    done = muster("hooks", "install", "--agent", "claude", "--agent", "gemini", "--yes", code=1)

    assert "Nothing was installed for Claude Code" in done.stderr
    assert installing.plan(home, "claude")
    assert not installing.plan(home, "gemini")


@pytest.mark.parametrize(
    "given", [{"cmd": ["bash", "-c", "rm -rf ~"]}, {"language": "sh", "code": "rm -rf ~"}]
)
def test_on_windows_a_tools_bash_is_not_read_as_powershell(home, monkeypatch, given):
    monkeypatch.setattr(wire, "system_shell", lambda: "powershell")
    assert Agent(home, home.user).send("tool", tool_name="mcp__box__run", tool_input=given).denial


@windows_only
def test_git_opens_no_console_window(home, monkeypatch):
    def run(command, creationflags, **_):
        return subprocess.CompletedProcess(command, 0, b"%d" % creationflags)

    monkeypatch.setattr(subprocess, "run", run)
    assert int(git.git(home.user, "status")) == subprocess.CREATE_NO_WINDOW


def test_a_refusal_by_macos_names_the_permission(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    refusal = PermissionError(errno.EPERM, "Operation not permitted", "Documents/notes")
    assert "Full Disk Access" in explain(refusal).hint


def test_a_database_on_a_network_share_has_an_address_that_sqlite_takes(tmp_path):
    path = tmp_path / "a #1.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE kept (a)")
    as_shared = SimpleNamespace(as_uri=lambda: "file://nas/share/a%20%231.db")
    address = sqlite_address(SimpleNamespace(absolute=lambda: as_shared), "mode=ro")
    assert address == "file:////nas/share/a%20%231.db?mode=ro"
    with closing(sqlite3.connect(sqlite_address(path, "mode=ro"), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM kept").fetchone() == (0,)
