"""Each agent's preset, through its real client and a scripted model: `pytest -m clients`."""

import json
import os
import sys
from pathlib import Path

import pytest

from muster.base.own_call import FIRST_LINE
from support.billing_vault import ANA, billing_vault, text_of
from support.clients import PACKAGES, Client, fetch

pytestmark = pytest.mark.clients


class ThroughMuster(Client):
    """Runs `muster inbox`, which runs the client."""

    def _arguments(self, prompt):
        return ["-m", "muster", "inbox"]

    def _environment(self):
        environment = super()._environment()
        environment["PATH"] += f"{os.pathsep}{self.installed.parent}"
        if self.agent == "copilot":
            environment["COPILOT_CACHE_HOME"] = str(self.installed.parent / "unpacked")
        return environment


@pytest.mark.parametrize("agent", PACKAGES)
def test_a_preset_routes_a_fact_and_leaves_no_history(home, configure, muster, tmp_path, agent):
    client = ThroughMuster(agent, Path(sys.executable), home, home.user)
    client.installed = fetch(Path(os.environ.get("MUSTER_TEST_CLIENTS") or tmp_path), agent)
    configure(f'[model]\npreset = "{agent}"\nname = "chosen-model"\n')
    vault = billing_vault(home)
    muster("hooks", "install", "--agent", agent, "--yes")
    muster("capture", "she prefers tabs")
    hook_log = home.data / "hook-log.jsonl"
    logged = hook_log.exists() and hook_log.read_bytes()

    (request,) = client.ask("", json.dumps({"note": ANA, "replace": None})).requests

    assert "she prefers tabs" in text_of(vault, ANA)
    assert FIRST_LINE in request
    assert json.loads(request)["model"] == "chosen-model"
    assert agent == "codex" or not json.loads(request).get("tools")
    assert (hook_log.exists() and hook_log.read_bytes()) == logged
    assert muster("mine", "--json").json["sessions"] == 0
