"""The installed command, run through a shell as an agent runs it."""

import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from muster.base import hook_log
from muster.hooks.dispatch import HANDLERS, respond
from muster.hooks.event import Event
from muster.setup.hooks.installed_command import SCRIPT, hook_command
from support.hooks import (
    AGENTS,
    ROOT_DELETE,
    Agent,
    Answer,
    confirm_clause,
    logged,
    payload,
    repository,
    through_shell,
    write,
)
from support.logs import Log


def call(home, event, stdin, before=""):
    command = hook_command(home, "claude", event, "bash", home.user / "settings.json")
    return Answer("claude", through_shell(before + command, home.env, stdin))


def deleting(home):
    return payload("claude", "tool", home.user, command=ROOT_DELETE)


def imported(home, event, sent):
    """The top-level modules that one hook call loads."""
    command = f"'{sys.executable}' -I -S -X importtime '{SCRIPT}' claude {event} 2>&1"
    lines = through_shell(command, home.env, sent).splitlines()[1:]
    return {line.rpartition("|")[2].strip() for line in lines if line.startswith("import time")}


def test_the_pre_tool_hook_loads_nothing_but_os_and_the_builtins(home):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Pushing", "Force it", "Ask", commands=("git push",))
    Agent(home, shop).prompt("hello")
    Agent(home, shop).run("git status")
    bare = subprocess.run(
        [sys.executable, "-I", "-S", "-c", "import os, sys; print(*sys.modules)"],
        capture_output=True,
        text=True,
    ).stdout.split()

    loaded = imported(home, "tool", payload("claude", "tool", shop, command="git stash; git push"))

    assert len(logged(home, "carry")) == 1
    assert {name for name in loaded - set(bare) if not name.startswith("muster")} == {"_json", "gc"}


@pytest.mark.parametrize("event", ["start", "prompt", "stop"])
def test_no_hook_loads_a_heavy_library(home, configure, event):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Fixing a total", "Guess", "Run the check")
    write(home.user / "vault" / "Shop.md", "---\ntype: project\n---\n## Now\n- Totals\n")
    configure('[vault]\nfolder = "~/vault"\n')
    log = Log(home).user("fix it").run("pytest", "1 failed", code=1).say("Fixed. Tests pass.")
    sent = payload("claude", event, shop, transcript_path=str(log.path), prompt="remember: a fact")

    loaded = imported(home, event, sent)

    assert logged(home, "failure") == []
    assert "muster.base.home" in loaded
    heavy = "click sqlite_utils filelock rich textual yaml msgspec rapidfuzz tomlkit markdown_it"
    assert loaded.isdisjoint(heavy.split())


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("event", HANDLERS)
def test_broken_input_gets_no_opinion_and_is_logged(home, agent, event):
    no_command = json.dumps(payload(agent, "tool", home.user, command=7)).encode()
    broken = [b"", b"{", b"[1]", b"\xff\xfe", b"[" * 100_000, no_command]
    for stdin in broken:
        assert respond(Event(agent, event, home.env), stdin) == ""
    assert len(logged(home, "failure")) == len(broken)


def test_fields_of_the_wrong_type_are_taken_for_absent(home):
    keys = "session_id cwd prompt source transcript_path last_assistant_message tool_name"
    stdin = ("{" + ",".join(f'"{key}": [1]' for key in keys.split()) + "}").encode()
    assert {respond(Event("claude", event, home.env), stdin) for event in HANDLERS} == {""}
    assert logged(home, "failure") == []


@pytest.mark.parametrize("arguments", [[], ["claude"], ["later-agent", "tool"], ["codex", "later"]])
def test_arguments_from_a_later_muster_exit_zero_in_silence(home, arguments):
    done = subprocess.run(
        [sys.executable, "-I", "-S", SCRIPT, *arguments], input=b"{}", capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_the_pre_tool_hook_can_prepare_its_reminders_without_site_packages(home, configure):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Pushing", "Force it", "Ask first", commands=("git push",))
    write(shop / "Atlas.md", "")
    configure('[vault]\nfolder = "~/shop"\n')
    assert (
        "Ask first"
        in call(home, "tool", payload("claude", "tool", shop, command="git push")).context
    )


def test_hooks_are_silent_inside_musters_own_model_calls(home):
    assert call(home, "tool", deleting(home), "MUSTER_MODEL_CALL=1 ").output == ""
    assert not home.data.exists()


def test_a_module_in_the_agents_folder_or_path_is_never_imported(home):
    write(home.user / "muster" / "__init__.py", "print('hijacked')")
    assert call(home, "tool", deleting(home), f"PYTHONPATH='{home.user}' ").denial


def test_the_guard_still_blocks_when_nothing_can_be_written(home):
    for folder in (home.data, home.cache):
        write(folder, "a file where the folder should be")
    assert call(home, "tool", deleting(home)).denial
    assert Agent(home, home.user).start().output == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_on_a_full_disk_the_guard_blocks_and_logs_to_the_cache(home):
    home.data.mkdir(parents=True)
    (home.data / hook_log.NAME).symlink_to("/dev/full")

    assert Agent(home, home.user).run(ROOT_DELETE).denial
    assert "No space left" in logged(home, "failure")[0]["error"]
    assert logged(home, "evaluation")[0]["denied"] == "rm-recursive-root"


def test_a_locked_database_costs_the_clauses_and_nothing_else(home):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Anything", "Guess", "Check", always=True)
    write(shop / "docs/agent-memory/known-issues.md", "- The cart test is flaky.\n")
    holder = sqlite3.connect(home.decisions_db)
    holder.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE;")

    answer = call(home, "start", payload("claude", "start", shop))
    holder.close()

    assert "The cart test is flaky." in answer.context
    assert "database is locked" in logged(home, "failure")[0]["error"]


def test_a_hook_that_stalls_gives_up_and_says_so(home):
    code = (
        "from muster.hooks import dispatch as d; d.DEADLINE_SECONDS = 0; d.main(['codex', 'tool'])"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as hook:
        assert hook.wait(timeout=60) == 0
    assert "gave up" in logged(home, "failure")[0]["error"]


def test_a_denial_stands_when_the_disk_stalls_after_it(home):
    code = (
        "import threading, time; from muster.hooks import dispatch as d, event as e;"
        "stalled = threading.Event(); time.sleep = lambda _: stalled.wait();"
        "e.Event.log = lambda _, kind, **f: kind == 'failure' or stalled.set() or never.wait();"
        "never = threading.Event(); d.main(['claude', 'tool'])"
    )
    sent = json.dumps(payload("claude", "tool", home.user, command="rm -rf /"))
    hook = subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True, text=True)
    assert json.loads(hook.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_of_twenty_parallel_hooks_all_log_and_one_carries(home):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Pushing", "Force it", "Ask", commands=("git push",))
    Agent(home, shop).prompt("hello")
    Agent(home, shop).run("ls")
    sent = payload("claude", "tool", shop, command="git push")

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: call(home, "tool", sent), range(20)))

    assert len(logged(home, "evaluation")) == 21
    assert sum(bool(answer.context) for answer in answers) == 1


def test_a_prompt_with_nothing_to_tell_imports_next_to_nothing(home):
    shop = repository(home)
    Agent(home, shop).prompt("hello")
    assert "dataclasses" not in imported(home, "prompt", payload("claude", "prompt", shop))


@pytest.mark.parametrize("tool", ["run_terminal_command", "exec"])
def test_an_unknown_caller_is_guarded_reported_once_and_not_taken_for_the_agent(home, tool):
    for _ in range(2):
        assert Agent(home, home.user).send("tool", command=ROOT_DELETE, tool_name=tool).denial
    [failure] = logged(home, "failure")
    assert "does not know is running the hooks installed for claude" in failure["error"]
    assert {record["agent"] for record in logged(home, "evaluation")} == {"unknown"}


def test_a_shell_tool_whose_command_is_not_found_is_reported_once(home):
    for tool in ("Terminal", "Terminal", "BashOutput", "KillShell", "mcp__x__run", "Task"):
        Agent(home, home.user).send("tool", tool_name=tool, tool_input={"line": "ls"})
    [failure] = logged(home, "failure")
    assert "no command in the shell tool terminal" in failure["error"]
