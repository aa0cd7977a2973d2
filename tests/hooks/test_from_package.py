"""The plugin's and the extension's own commands, run by a real shell."""

import json
import sys
import tomllib
from pathlib import Path

import pytest

from muster.agents.hook_setup import hook_setups
from muster.agents.wire import wire_of
from muster.ledger.skill import skill_text
from muster.setup.hooks.settings_file import hook_path
from support.hooks import ROOT_DELETE, Answer, install, payload, through_shell, write

ROOT = Path(__file__).parents[2]
MANIFESTS = {"claude": ".claude-plugin/plugin.json", "gemini": "gemini-extension.json"}

pytestmark = pytest.mark.parametrize("agent", MANIFESTS)


def packaged(agent, file):
    return (ROOT / "plugins" / agent / file).read_text(encoding="utf-8")


def commands(agent):
    hooks = json.loads(packaged(agent, "hooks/hooks.json"))["hooks"]
    return {name: entries[0]["hooks"][0]["command"] for name, entries in hooks.items()}


def answer(home, agent, event="tool", *, has_muster=True):
    program = "import sys\nfrom muster.hooks.from_package import main\nsys.exit(main())\n"
    write(home.user / "bin" / "muster-hook", f"#!{sys.executable}\n{program}").chmod(0o755)
    env = {**home.env, "PATH": f"{home.user / 'bin'}:" * has_muster + "/usr/bin:/bin"}
    sent = payload(agent, event, home.user, command=ROOT_DELETE if event == "tool" else None)
    command = commands(agent)[hook_setups()[agent].events[event]]
    return Answer(agent, through_shell(command, env, sent))


def test_it_has_musters_version_skill_and_events(agent):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert json.loads(packaged(agent, MANIFESTS[agent]))["version"] == project["version"]
    assert packaged(agent, "skills/muster-ledger/SKILL.md") == skill_text()
    called = {
        command.replace(";", "").split()[2]: name for name, command in commands(agent).items()
    }
    assert called == hook_setups()[agent].events


def test_it_denies_unless_the_installed_hooks_answer(home, muster, agent):
    assert answer(home, agent).denial
    install(home, agent)
    assert answer(home, agent).output == ""
    muster("hooks", "uninstall", "--yes")
    assert answer(home, agent).denial


@pytest.mark.parametrize(
    "text",
    [
        '{"permissions": {"allow": ["Read(muster/hooks/run.py)"]}, "hooks": {}}',
        '// "python muster/hooks/run.py"\n{}',
        '{"hooks": "muster/hooks/run.py',
    ],
)
def test_a_mere_mention_of_the_installed_hook_silences_nothing(home, agent, text):
    write(hook_path(home, agent), text)
    assert answer(home, agent).denial


def test_without_muster_it_has_no_opinion(home, agent):
    assert answer(home, agent, has_muster=False).output == ""
    assert answer(home, agent, "start", has_muster=False).context == ""


@pytest.mark.parametrize("moved", ["", "/elsewhere", "~/agent", "agent"])
def test_it_looks_where_the_installer_writes(home, agent, moved):
    home = home._replace(env={**home.env, "CLAUDE_CONFIG_DIR": moved, "GEMINI_CLI_HOME": moved})
    assert Path(wire_of(agent).user_settings(home.env)) == hook_path(home, agent)


def test_status_and_the_installer_know_of_it(home, muster, agent):
    def turn(on):
        folder = hook_path(home, agent).parent
        if agent == "claude":
            write(folder / "settings.json", json.dumps({"enabledPlugins": {"muster@muster": on}}))
            write(folder / "plugins/installed_plugins.json", "{}")
        else:
            overrides = {"muster": {"overrides": ["/home/*" if on else "!/home/*"]}}
            write(folder / "extensions/extension-enablement.json", json.dumps(overrides))
            write(folder / "extensions/muster/.gemini-extension-install.json", "{}")
        return muster("hooks", "status", "--json").json["agents"][0]["evidence"]

    assert turn(False) == "not installed"
    assert turn(True).startswith("through the plugin: installed")
    assert "stand aside" in muster("hooks", "install", "--yes").output
    assert "still runs hooks" in muster("hooks", "uninstall", "--yes").output
