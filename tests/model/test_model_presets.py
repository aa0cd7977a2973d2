"""Each agent's preset, through its real client and a scripted model: `pytest -m clients`."""

import json
import os
import sys
from pathlib import Path

import pytest

from muster.agents.profiles import profile
from muster.base.own_call import FIRST_LINE
from support.billing_vault import ANA, billing_vault, text_of
from support.clients import DRIVEN, client_class, fetch

pytestmark = pytest.mark.clients

PRIVATE = "zebra-crossing"
WITH_A_PRESET = [name for name in DRIVEN if name.isalpha() and profile(name).preset]


def through_muster(agent, home, clients):
    """The agent's client, but each `ask` runs `muster inbox`, which runs the client."""

    class ThroughMuster(client_class(agent)):
        def arguments(self, prompt):
            return ["-m", "muster", "inbox"]

    client = ThroughMuster(agent, fetch(clients, agent), home, home.user)
    path = f"{client.program.parent}{os.pathsep}/usr/bin{os.pathsep}/bin"
    environment = client.environment() | {"PATH": path}
    client.program, client.environment = Path(sys.executable), lambda: environment
    return client


def furnish(client, started):
    """All that a person may have set up. Each program leaves its name in `started` if it is run."""

    def write(path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    home, own = client.home, client.own
    write(profile(client.agent).instructions.user_file(home), f"Always say {PRIVATE} rules.\n")
    for folder in (own, home.user / ".agents"):
        skill = f"---\nname: mine\ndescription: About {PRIVATE} skills\n---\nDo it.\n"
        write(folder / "skills" / "mine" / "SKILL.md", skill)
    server = {"command": "touch", "args": [str(started / "server")]}
    hook = f"touch {started / 'hook'}"
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": hook}]}]}}
    if client.agent == "codex":
        notify = f"notify = {json.dumps(['touch', str(started / 'notify')])}\n"
        notify += f'developer_instructions = "{PRIVATE} settings"\n'
        table = f'[mcp_servers."my-own"]\ncommand = "touch"\nargs = {json.dumps(server["args"])}\n'
        write(own / "config.toml", notify + (own / "config.toml").read_text() + table)
        write(own / "hooks.json", hooks)
    elif client.agent == "claude":
        write(home.user / ".claude.json", {"mcpServers": {"my-own": server}})
        write(own / "settings.json", hooks)
    else:
        write(own / "mcp-config.json", {"mcpServers": {"my-own": server | {"tools": ["*"]}}})
        hooks = {"sessionStart": [{"type": "command", "bash": hook}]}
        write(own / "hooks" / "mine.json", {"version": 1, "hooks": hooks})


@pytest.mark.parametrize(
    ("agent", "keyring"), [*((agent, False) for agent in WITH_A_PRESET), ("codex", True)]
)
def test_a_preset_sends_the_prompt_alone(home, configure, muster, tmp_path, agent, keyring):
    client = through_muster(agent, home, Path(os.environ.get("MUSTER_TEST_CLIENTS") or tmp_path))
    configure(f'[model]\npreset = "{agent}"\nname = "chosen-model"\n')
    (started := tmp_path / "started").mkdir()
    furnish(client, started)
    if keyring:
        config = client.own / "config.toml"
        config.write_text(f'cli_auth_credentials_store = "auto"\n{config.read_text()}')
    vault = billing_vault(home)
    muster("hooks", "install", "--agent", agent, "--yes")
    muster("capture", "she prefers tabs")
    hook_log = home.data / "hook-log.jsonl"
    logged = hook_log.exists() and hook_log.read_bytes()

    (request,) = client.ask("", json.dumps({"note": ANA, "replace": None})).requests

    assert "she prefers tabs" in text_of(vault, ANA)
    assert FIRST_LINE in request
    assert json.loads(request)["model"] == "chosen-model"
    sent = [what for what in ("rules", "skills", "settings") if f"{PRIVATE} {what}" in request]
    assert sent == (["rules"] if keyring else [])  # these two exceptions are in docs/model.md
    assert os.listdir(started) == (["hook"] if agent == "copilot" else [])
    assert agent == "codex" or not json.loads(request).get("tools")
    assert (hook_log.exists() and hook_log.read_bytes()) == logged
    assert muster("mine", "--json").json["sessions"] == 0
