"""Claude Code's Monitor tool runs commands too: `pytest -m clients`."""

import json
import os
from pathlib import Path

import pytest

from support.clients import client_class, fetch
from support.guard import write_rules
from support.hooks import logged

pytestmark = pytest.mark.clients

NO_MARKER = {
    "id": "no-marker",
    "mode": "enforce",
    "reason": "That marker must not exist.",
    "instead": "Touch another file.",
    "match": [{"program": "touch"}],
    "must_match": ["touch denied.marker"],
    "must_not_match": ["ls"],
}


def test_a_monitored_command_is_denied_and_logged(home, muster, tmp_path):
    program = fetch(Path(os.environ.get("MUSTER_TEST_CLIENTS") or tmp_path), "claude")
    (shop := home.user / "shop").mkdir()
    client = client_class("claude")("claude", program, home, shop)
    write_rules(home, NO_MARKER)
    muster("hooks", "install", "--agent", "claude", "--yes")
    given = {"command": "touch denied.marker", "description": "Watch", "timeout_ms": 5000}
    turn = client.ask("Watch", {"tool": "Monitor", "input": given}, "No.")
    assert "That marker must not exist" in turn.requests[1], json.dumps(turn.printed)[-1500:]
    assert [record["denied"] for record in logged(home, "evaluation")] == ["no-marker"]
