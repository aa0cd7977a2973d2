"""The plugin and the extension, installed by the real clients: `pytest -m clients`."""

import sys
from pathlib import Path

import pytest

from support.clients import TESTS
from support.hooks import confirm_clause, logged

pytestmark = [
    pytest.mark.clients,
    pytest.mark.parametrize("fetched", ["claude", "gemini"], indirect=True),
]

ROOT = TESTS.parent
STEPS = {
    "claude": {
        "validate": [
            ["plugin", "validate", "--strict", at] for at in (ROOT, ROOT / "plugins/claude")
        ],
        "install": [["plugin", "marketplace", "add", ROOT], ["plugin", "install", "muster@muster"]],
        "serve": [["mcp", "add", "--scope", "user", "muster", "--", "muster", "mcp"]],
        "disable": [["plugin", "disable", "muster@muster"]],
    },
    "gemini": {
        "validate": [["extensions", "validate", ROOT / "plugins/gemini"]],
        "install": [["extensions", "install", ROOT / "plugins/gemini", "--consent"]],
        "serve": [["mcp", "add", "--scope", "user", "muster", "muster", "mcp"]],
        "disable": [["extensions", "disable", "muster"]],
    },
}


def manage(client, step):
    for arguments in STEPS[client.agent][step]:
        client.run(arguments)


@pytest.fixture
def packaged(client, muster):
    muster("hooks", "uninstall", "--yes")
    manage(client, "install")
    client.programs = [Path(sys.executable).parent]
    return client


def state(muster, code=0):
    [status] = muster("hooks", "status", "--json", code=code).json["agents"]
    return status["state"], status["evidence"]


def test_the_package_is_valid_denies_and_never_doubles_up(packaged, home, muster):
    manage(packaged, "validate")
    lesson = "Changing a database migration", "Edit an applied one", "Add a PELICAN migration"
    confirm_clause(home, packaged.folder, 1, *lesson)
    steps = packaged.shell("touch denied.marker"), packaged.shell("touch allowed.marker")

    turn = packaged.ask("Change the database migration", *steps, "I made one of them.")

    assert [path.name for path in packaged.folder.glob("*.marker")] == ["allowed.marker"]
    assert "PELICAN" in turn.requests[0]
    assert "muster-ledger" in turn.requests[0]
    assert "That marker must not exist" in turn.requests[1]
    assert [record["denied"] for record in logged(home, "evaluation")] == ["no-marker", None]
    assert state(muster)[1].startswith("through the plugin: checked")

    muster("hooks", "install", "--yes")
    packaged.ask("Again", *steps, "I made one of them.")
    assert [record["denied"] for record in logged(home, "evaluation")] == ["no-marker", None]

    muster("hooks", "uninstall", "--yes")
    manage(packaged, "disable")
    assert state(muster) == ("not set up", "not installed")


def test_without_muster_the_agent_carries_on_and_status_says_so(packaged, muster):
    packaged.programs = []
    turn = packaged.ask("Make the marker", packaged.shell("touch denied.marker"), "I made it.")

    assert (packaged.folder / "denied.marker").exists()
    assert "muster-hook" in turn.printed
    assert "muster-hook" not in "".join(turn.requests)
    assert "missed 1 shell command" in state(muster, code=1)[1]


def test_the_model_can_ask_the_mcp_server_about_its_own_project(client, home):
    client.programs = [Path(sys.executable).parent]
    manage(client, "serve")
    confirm_clause(home, client.folder, 1, "Releasing", "Guess", "Ask the EGRET")
    tool = {"claude": "mcp__muster__list_clauses", "gemini": "mcp_muster_list_clauses"}[
        client.agent
    ]
    allowed = [f"--allowedTools={tool}"] * (client.agent == "claude")

    turn = client.run([*client.arguments("Hello"), *allowed], {"tool": tool, "input": {}}, "Hi.")

    assert ["Ask the EGRET" in request for request in turn.requests] == [False, True]
