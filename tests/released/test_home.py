"""What the first release stored opens whole. Never mend a failure by changing data/."""

import json
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest
from tests.support.released import WRITTEN_IN, ask, run

# The rest is what detectors and grouping find, which may be corrected.
FACTS = {
    "turns.jsonl": (
        "id",
        "agent",
        "session",
        "position",
        "origin",
        "at",
        "previous",
        "prompt",
        "prose",
    ),
    "calls.jsonl": ("id", "turn", "session", "at", "tool", "command", "exit_code", "output"),
    "labels.jsonl": ("turn", "detector", "judgement", "drawn", "at"),
}
HOOK_FILES = (".claude/settings.json", ".codex/hooks.json", ".copilot/hooks/muster.json")


def facts(rows, columns):
    return sorted([str(row[column]) for column in columns] for row in rows)


def modes():
    return {rule["id"]: rule["mode"] for rule in ask("guard list")["rules"]}


def assert_whole(home, stored):
    shutil.rmtree(home / "export", ignore_errors=True)
    ask("export ../../export")
    for name, columns in FACTS.items():
        rows = map(json.loads, (home / "export" / name).read_text(encoding="utf-8").splitlines())
        assert facts(rows, columns) == facts(stored[name], columns), name
    assert [found["session"] for found in ask("history search checkout button")["turns"]] == [
        "gone-refuted"
    ]
    assert "apology" in [one["name"] for one in ask("detectors")["detectors"]]

    then = json.loads(json.dumps(stored).replace(f"{WRITTEN_IN}/home", str(home)))
    for command in ("ledger list", "golden list", "task show"):
        assert_holds(ask(command), then[command])
    assert "use integer cents" in run("context").stdout
    assert (modes()["make-nuke"], modes()["git-stash"]) == ("enforce", "enforce")
    labels = {firing["id"]: firing["label"] for firing in ask("guard firings")["firings"]}
    assert labels == {one["id"]: one["label"] for one in then["guard firings"]["firings"]}
    assert "8443" in run("search staging port").stdout
    assert "kettle" in run("inbox list").stdout
    assert "8443" in run("context proposals").stdout


def assert_holds(now, then):
    """Keys may have been added."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


def test_it_is_whole_before_and_after_an_import(released, stored):
    assert_whole(released, stored)
    ask("mine")
    assert_whole(released, stored)
    sessions = {one["session"]: one["project"] for one in ask("history list")["sessions"]}
    assert sessions["gone-worktree"] == sessions["kept-red"] == "example.com/acme/shop"
    assert ask("guard audit") == {key: [] for key in ask("guard audit")}


def test_its_verdicts_still_count(released):
    headline = ask("report")["headline"]
    assert (headline["false"], headline["fine"]) == (2, 1)  # a refutation labelled real is false


def test_decisions_of_the_release_can_be_undone(released, stored):
    ask("mine")
    assert modes()["git-add-all"] == "off"
    assert run("yes: undo").code == 0
    assert modes()["git-add-all"] == "shadow"
    assert_whole(released, stored)
    assert run("yes: undo").code == 0
    assert ask("report")["headline"]["fine"] == 0


def test_its_backup_rebuilds_an_empty_home(released, stored):
    (released / ".local/share/muster").rename(released / "old")
    shutil.rmtree(released / ".config")
    shutil.rmtree(released / ".claude/projects")
    Path("Atlas.md").unlink()
    ask("restore --from ../../old --branch muster/laptop")
    ask("mine")
    assert_whole(released, stored)


def test_its_snapshot_can_be_forgotten_from(released):
    ask("mine")
    assert ask("forget gone-refuted --yes")["not_cleaned"] == {}
    data = (path for path in (released / ".local").rglob("*") if path.is_file())
    assert [path.name for path in data if b"checkout button" in path.read_bytes()] == []


def hook(home, file, event, **payload):
    hooks = json.loads((home / file).read_text(encoding="utf-8"))["hooks"]
    (entry,) = next(hooks[name] for name in hooks if name.lower() == event.lower())
    command = entry.get("bash") or entry["hooks"][0]["command"]
    # Without its fallback, which would hide a crash.
    ran = subprocess.run(
        ["sh", "-c", command.partition(" || ")[0]],
        input=json.dumps(payload | {"cwd": str(Path.cwd())}),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


@pytest.mark.parametrize("file", HOOK_FILES)
def test_its_installed_hooks_deny_and_carry(released, file):
    def answer(command):
        if "copilot" in file:
            payload = {"sessionId": "s", "toolName": "bash", "toolArgs": {"command": command}}
        else:
            payload = {"session_id": "s", "tool_name": "Bash", "tool_input": {"command": command}}
        return hook(released, file, "PreToolUse", **payload)

    assert '"deny"' in answer("git stash")
    assert "It drops data." in answer("make nuke")
    assert "deny" not in answer("git status")
    start = {"session_id": "s", "sessionId": "s", "source": "startup"}
    assert "use integer cents" in hook(released, file, "SessionStart", **start)


def test_its_other_hooks_run(released):
    log = released / ".claude/projects/-project/kept-red.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:6]))
    said = {"session_id": "kept-red", "transcript_path": str(log)}
    assert "use integer cents" in hook(
        released, HOOK_FILES[0], "UserPromptSubmit", prompt="go", **said
    )
    said["last_assistant_message"] = "Done. All tests pass."
    assert "2 failed" in hook(released, HOOK_FILES[0], "Stop", **said)


def test_its_scheduled_command_runs_the_night(released, clock):
    (entry,) = (line for line in (released / "crontab").read_text().splitlines() if line[0] != "#")
    ran = subprocess.run(["/bin/sh", "-c", entry.split(maxsplit=5)[5]], env={})
    assert ran.returncode == 0, next(released.rglob("night.log")).read_text()
    clock.now = datetime.now(UTC)
    states = {
        one["name"]: one["state"]
        for one in json.loads(run("schedule status --json").stdout)["mechanisms"]
    }
    assert set(states.values()) == {"alive"}, states
