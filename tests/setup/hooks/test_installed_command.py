import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from muster.base.home import Home
from muster.setup.hooks import installed_command as module
from muster.setup.hooks.installed_command import hook_command, missing_files
from support.hooks import AGENTS, ROOT_DELETE, Answer, about, logged, payload

SHELLS = {"sh": "bash", "bash": "bash", "zsh": "bash", "pwsh": "powershell"}


@pytest.fixture(params=SHELLS)
def shell(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    return request.param


@pytest.fixture
def odd(home, monkeypatch):
    """Muster, its interpreter and its home, all under a folder with a hostile name."""
    folder = home.user / 'it\'s a "$(touch x)" ‘é’ %PATH% `dir`'
    folder.mkdir()
    (folder / "python").symlink_to(sys.executable)
    (folder / "muster").symlink_to(module.SCRIPT.parents[1])
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    monkeypatch.setattr(module, "SCRIPT", folder / "muster" / "hooks" / "run.py")
    return Home.find({**home.env, "MUSTER_HOME": str(folder)})


def run(shell, home, agent, event, stdin):
    command = hook_command(home, agent, event, SHELLS[shell], home.user / "settings.json")
    # The agent's environment lacks MUSTER_HOME.
    done = subprocess.run([shell, "-c", command], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0
    return Answer(agent, done.stdout)


def test_the_text_is_what_earlier_releases_installed(home, monkeypatch):
    """Codex trusts a hook by its text: a change here silently turns off every installed guard."""
    monkeypatch.setattr(sys, "executable", "/v/bin/python")
    monkeypatch.setattr(module, "SCRIPT", Path("/v/muster/hooks/run.py"))
    file = home.user / "hooks.json"
    assert hook_command(home, "codex", "tool", "bash", file) == (
        "/v/bin/python -I -S /v/muster/hooks/run.py codex tool || true"
    )
    assert hook_command(home, "codex", "start", "bash", file) == (
        "/v/bin/python -I -S /v/muster/hooks/run.py codex start || printf '%s\\n' "
        '\'{"systemMessage": "Muster is gone, so its hooks do nothing. '
        "Install it again, or remove them from ~/hooks.json\"}'"
    )
    assert hook_command(home, "codex", "tool", "powershell", file) == (
        "try { & '/v/bin/python' '-I' '-S' '/v/muster/hooks/run.py' 'codex' 'tool'; "
        "if ($LASTEXITCODE) { throw } } catch {}; exit 0"
    )


def test_odd_paths_and_the_muster_home_of_the_install_are_honoured(home, odd, shell):
    sent = json.dumps(payload("copilot", "tool", home.user, command=ROOT_DELETE))
    assert run(shell, odd, "copilot", "tool", sent).denial
    assert len(logged(odd, "evaluation")) == 1
    assert not (home.user / "x").exists()


@pytest.mark.parametrize("gone", ["python", "muster"])
def test_when_muster_is_gone_only_the_session_start_says_so(odd, shell, gone):
    (odd.config.parent / gone).unlink()
    for agent in AGENTS:
        answer = run(shell, odd, agent, "start", "{}")
        told = answer.notice if about(agent)["reads"]["notice"] else answer.context
        assert told.startswith("Muster is gone")
    assert run(shell, odd, "copilot", "tool", "{}").output == ""
    command = hook_command(odd, "codex", "tool", SHELLS[shell], odd.user)
    [missing] = missing_files(command)
    assert missing.startswith(str(odd.config.parent / gone))
