from datetime import timedelta

import pytest

from muster.base import clock as real_clock
from muster.setup.hooks.hook_status import status
from muster.setup.hooks.settings_file import hook_path
from support.hooks import Agent, install, write
from support.logs import Log


@pytest.fixture
def installed(home, clock):
    """Claude Code's hooks, installed two hours before the real now, by which hooks log."""
    clock.now = real_clock.datetime.now(real_clock.UTC) - timedelta(hours=2)
    install(home, "claude")
    clock.advance(hours=2)
    return hook_path(home, "claude")


def worked(home, hours, session="s1"):
    at = real_clock.now() + timedelta(hours=hours)
    Log(home, session=session, at=at).user("list it").run("ls", "a.py").say("One file.")


def reported(muster, code):
    return muster("hooks", "status", "--json", code=code).json["agents"][0]


def test_commands_that_no_hook_logged_raise_an_alarm_until_one_does(home, muster, installed):
    worked(home, -3, "before the install")
    assert reported(muster, 0)["evidence"] == "installed 2 h ago"

    worked(home, -1)
    assert reported(muster, 1)["evidence"].startswith("missed 1 shell command since")
    assert "ALARM" in muster("hooks", "status", code=1).stdout

    Agent(home, home.user).run("ls")
    assert status(home)["claude"].evidence == "checked just now"
    assert reported(muster, 0)["state"] == "alive"
    worked(home, 1, "under a wrong clock")
    assert reported(muster, 0)["state"] == "alive"
    worked(home, 0.1, "after the hook died")
    assert reported(muster, 1)["state"] == "dead"


def test_logs_from_another_machine_raise_no_alarm(home, muster, installed):
    worked(home, -1)
    elsewhere = installed.with_name("projects").rename(home.user / "from the laptop")
    assert muster("mine", str(elsewhere), "--json").json["tool_calls"] == 1
    assert reported(muster, 0)["state"] == "alive"


def test_an_install_that_a_setting_switches_off_says_so(home, muster):
    write(hook_path(home, "claude"), '{"disableAllHooks": true}')
    assert "No hook runs while" in muster("hooks", "install", "--yes").stdout


@pytest.mark.parametrize(
    ("edit", "evidence"),
    [
        (lambda text: "{}", "no longer in ~/.claude/settings.json"),
        (lambda text: text + "x", "not valid JSON"),
        (lambda text: text.replace('"Stop"', '"Other"'), "no hook for Stop"),
        (lambda text: text.replace("/muster/hooks/", "/old/muster/hooks/"), "which is gone"),
        (lambda text: '{"disableAllHooks": true,' + text[1:], "disableAllHooks"),
    ],
)
def test_settings_that_cannot_work_are_dead_with_the_cause(home, installed, edit, evidence):
    installed.write_text(edit(installed.read_text()))
    found = status(home)["claude"]
    assert (found.state, evidence in found.evidence) == ("dead", True)


def test_uninstalled_hooks_are_not_set_up_and_no_alarm(home, muster, installed):
    worked(home, -1)
    muster("hooks", "uninstall", "--yes")
    assert reported(muster, 0)["state"] == "not set up"


def test_codex_is_not_set_up_until_the_person_trusts_the_hooks(home):
    install(home, "codex")
    assert "not yet trusted" in status(home)["codex"].evidence

    path = hook_path(home, "codex")
    trust = f'[hooks.state."{path}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n'
    write(path.with_name("config.toml"), trust)
    assert status(home)["codex"].state == "alive"
