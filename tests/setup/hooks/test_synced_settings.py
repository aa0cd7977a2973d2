import json
import sys

import pytest

from muster.base.document import Document
from muster.base.home import Home
from muster.setup.hooks import hook_status, installing
from muster.setup.hooks.installed_command import hook_command, missing_files
from muster.setup.hooks.settings_file import hook_path, installed_commands
from support.hooks import logged, payload, through_shell


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_two_machines_keep_a_working_hook_in_one_settings_file(home, monkeypatch):
    real = sys.executable

    def on(machine):
        """Only this machine's Python exists."""
        for link in home.user.glob("*-python"):
            link.unlink()
        (python := home.user / f"{machine}-python").symlink_to(real)
        monkeypatch.setattr(sys, "executable", str(python))
        return Home.find({**home.env, "MUSTER_HOME": str(home.user / machine.split(".")[0])})

    def install(at):
        installing.install(at, "claude", installing.plan(at, "claude"))
        return installed_commands(Document.read(hook_path(at, "claude")), "claude")["tool"]

    install(on("laptop"))
    command = install(on("desk"))
    for machine in ("laptop", "desk"):
        at = on(machine)
        assert not installing.plan(at, "claude")
        through_shell(
            command, at.env, json.dumps(payload("claude", "tool", home.user, command="ls"))
        )
        assert len(logged(at, "evaluation")) == 1
        assert not hook_status.status(at)["claude"].failing

    command = install(on("laptop.moved"))
    assert "desk-python" in command and "laptop-python" not in command


def test_powershell_keeps_another_machines_call(home, monkeypatch):
    arguments = home, "codex", "start", "powershell", home.user / "hooks.json"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(home.user / "it's gone" / "python"))
        theirs = hook_command(*arguments)
    both = hook_command(*arguments, theirs)
    assert missing_files(theirs) and not missing_files(both)
    assert "it''s gone" in both and hook_command(*arguments, both) == both
