"""The real clients, with Muster's hooks installed: `pytest -m clients`.

Needs Linux, npm and `unshare`. MUSTER_TEST_CLIENTS names a folder that keeps the downloads.
"""

import json
from hashlib import sha256

import pytest

from muster.agents.profiles import profile
from muster.context.budgets import always_loaded
from muster.history.store import history_db, session_turns, sessions
from muster.ledger import carry_log
from muster.setup.hooks.settings_file import hook_path
from support.hooks import confirm_clause, logged, write

pytestmark = pytest.mark.clients


def migration_clause(home, shop, **cues):
    lesson = "Changing a database migration", "Edit an applied migration", "Add a PELICAN migration"
    return confirm_clause(home, shop, 1, *lesson, **cues)


def test_a_denied_command_does_not_run_an_allowed_one_does_and_the_log_imports(
    client, home, muster
):
    steps = client.shell("touch denied.marker"), client.shell("touch allowed.marker")
    turn = client.ask("Make the markers", *steps, "I made one of them.")

    assert not (client.folder / "denied.marker").exists()
    assert (client.folder / "allowed.marker").exists()
    assert "That marker must not exist. Instead: Touch another file." in turn.requests[1]
    assert [record["denied"] for record in logged(home, "evaluation")] == ["no-marker", None]

    mined = muster("mine", "--json").json
    assert [mined[key] for key in ("sessions", "human_messages", "tool_calls")] == [1, 1, 2]
    assert (mined["skipped_records"], mined["unreadable_files"]) == (0, 0)
    with history_db(home) as db:
        [stored] = session_turns(db, sessions(db)[0].session)
    assert (stored.prompt, stored.prose) == ("Make the markers", "I made one of them.")
    assert [(call.command, call.outcome) for call in stored.calls] == [
        ("touch denied.marker", "denied"),
        ("touch allowed.marker", "ok"),
    ]
    rules = {rule["id"]: rule for rule in muster("guard", "replay", "--json").json["rules"]}
    assert rules["no-marker"]["firings"] == 1
    [status] = muster("hooks", "status", "--json").json["agents"]
    assert (status["state"], status["evidence"].split()[0]) == ("alive", "checked")


def test_memory_clauses_and_triggers_reach_the_model_once(client, home, muster, configure):
    shop, vault = client.folder, home.user / "vault"
    ref = migration_clause(home, shop)
    confirm_clause(home, shop, 2, "Releasing", "Guess", "Ask the HERON", commands=("true ship",))
    write(shop / "docs/agent-memory/known-issues.md", "- The OSPREY test is flaky.\n")
    write(shop / "docs/KESTREL.md", "Invoices.\n")
    write(shop / "docs/PLOVER.md", "Prices.\n")
    write(
        shop / "triggers.md", "- invoice -> docs/KESTREL.md\n- path: price.py -> docs/PLOVER.md\n"
    )
    write(vault / "Shop.md", "---\ntype: project\nrepo: ~/shop\n---\n## Now\n- Moving to IBIS\n")
    configure('[vault]\nfolder = "~/vault"\n')
    muster("task", "step", "Renamed the EGRET column")

    prompt = "Change the database migration for invoices.\nRemember: staging is on port 8443"
    first = client.ask(prompt, client.shell("true ship price.py"), "I looked at it.")
    for word in ("PELICAN", "OSPREY", "docs/KESTREL", "IBIS", "EGRET"):
        assert word in first.requests[0]
    for word in ("HERON", "docs/PLOVER"):
        assert word not in first.requests[0]
        assert word in first.requests[1]
    assert "staging is on port 8443" in (vault / "_inbox.md").read_text()

    if client.resumes:
        second = client.ask("Change that database migration again", "I looked again.")
        assert second.requests[0].count("PELICAN") == 1
    muster("mine")
    with history_db(home, carry_log.SCHEMA) as db:
        assert list(carry_log.carried_into(db, ref)) == [sessions(db)[0].session]


def test_a_clause_comes_back_after_compaction(client, home):
    if not client.reports_compaction:
        pytest.skip("its hooks are not told of a compaction")
    migration_clause(home, client.folder)
    client.ask("Change the database migration", {"text": "I looked at it.", "tokens": 60_000})
    client.compact()
    after = client.ask("What is the weather like in the north of the country today?", "We talked.")

    assert after.requests[-1].count("PELICAN") == 1
    assert len(logged(home, "carry")) == 2


def test_a_contradicted_claim_gets_one_line_that_the_model_never_sees(client, home, muster):
    if not client.judges_claims:
        pytest.skip("it cannot show a line at stop")
    check = write(client.folder / "pytest", "#!/bin/sh\necho '1 failed in 0.1s'\nexit 1\n")
    check.chmod(0o755)
    confirm_clause(home, client.folder, 1, "Testing", "Guess", "Read it", commands=("pytest",))
    turn = client.ask("Fix the total", client.shell("./pytest"), "Fixed. All tests pass.")

    assert len(turn.requests) == 2
    assert len(logged(home, "carry")) == 1
    assert len(list(home.cache.glob("sessions/*/said-*"))) == 2  # the line, and its call
    if client.prints_notices:
        assert "Muster: that claim is contradicted" in turn.printed
    if client.resumes:
        assert "Muster: that claim" not in client.ask("Thanks", "Welcome.").requests[0]
    assert logged(home, "failure") == []

    muster("mine")  # the clause that came with the result must not hide the exit code
    with history_db(home) as db:
        assert session_turns(db, sessions(db)[0].session)[0].calls[0].exit_code == 1


def test_a_resumed_session_gets_its_line_at_stop_too(client, home):
    if not (client.judges_claims and client.resumes):
        pytest.skip("it cannot show a line at stop, or is not resumed")
    write(client.folder / "pytest", "#!/bin/sh\necho '1 failed in 0.1s'\nexit 1\n").chmod(0o755)
    client.ask("Hello", "Hello.")
    client.ask("Fix the total", client.shell("./pytest"), "Fixed. All tests pass.")

    assert len(list(home.cache.glob("sessions/*/said-*"))) == 2


def test_the_agent_carries_on_when_muster_is_gone(client, home):
    settings = hook_path(home, client.agent)
    settings.write_text(settings.read_text().replace("muster/hooks/run.py", "gone/run.py"))
    turn = client.ask("Make the marker", client.shell("touch allowed.marker"), "I made it.")

    assert (client.folder / "allowed.marker").exists()
    assert "Muster is gone" not in turn.requests[0]
    if client.prints_notices and client.speaks_at_start:
        assert "Muster is gone" in turn.printed


def test_the_tool_runs_when_muster_hangs(client, home):
    if (plugin := hook_path(home, client.agent)).suffix != ".js":
        pytest.skip("the client keeps the time itself")
    hang = ["sh", "-c", 'test "$0" != tool || exec sleep 200']
    plugin.write_text(f"{plugin.read_text()}MUSTER.run = {json.dumps(hang)}\n")

    client.ask("Make the marker", client.shell("touch allowed.marker"), "I made it.")

    assert (client.folder / "allowed.marker").exists()
    assert logged(home, "evaluation") == []


def test_a_subagent_is_guarded_and_its_brief_is_not_the_person(client, home, configure):
    if not (delegation := client.delegate("Remember: staging is on port 8443")):
        pytest.skip("it is not driven with a subagent")
    inbox = write(home.user / "vault" / "_inbox.md", "")
    configure('[vault]\nfolder = "~/vault"\n')

    client.ask("Delegate it", delegation, client.shell("touch denied.marker"), "No.", "It failed.")

    assert [record["denied"] for record in logged(home, "evaluation")] == ["no-marker"]
    assert inbox.read_text() == ""


def test_the_files_counted_as_always_loaded_are_those_that_the_model_gets(client, home):
    if not profile(client.agent).instructions:
        pytest.skip("Muster does not count its instruction files")
    names = "CLAUDE.md CLAUDE.local.md AGENTS.md GEMINI.md README.md imported.md .claude/CLAUDE.md"
    names += " .claude/rules/style.md .github/copilot-instructions.md"
    files = [client.folder / name for name in names.split()]
    own = "CLAUDE.md", "AGENTS.md", "copilot-instructions.md", "rules/tone.md"
    files += [home.user / f".{client.agent}" / name for name in own]
    for number, path in enumerate(files):
        write(path, f"MARK-{number}-\n" + "@imported.md\n" * (number == 0))

    request = client.ask("Hello", "Hello.").requests[0]

    sent = {path for number, path in enumerate(files) if f"MARK-{number}-" in request}
    assert {file.path for file in always_loaded(home, [client.folder])[-1].files} == sent


def test_status_raises_an_alarm_when_the_client_skips_the_hooks(client, home, muster):
    settings = hook_path(home, client.agent)
    installed = settings.read_text()
    client.skip_hooks()
    client.ask("Make the marker", client.shell("touch denied.marker"), "I made it.")
    settings.write_text(installed)

    [status] = muster("hooks", "status", "--json", code=1).json["agents"]
    assert status["state"] == "dead"
    assert status["evidence"].startswith("missed 1 shell command")


@pytest.mark.parametrize("fetched", ["codex"], indirect=True)
def test_codex_runs_a_trusted_hook_and_installing_again_keeps_the_trust(client, home, muster):
    settings = hook_path(home, "codex")
    [handler] = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"]
    approved = {"event_name": "pre_tool_use", "hooks": [handler | {"async": False}]}
    digest = sha256(json.dumps(approved, sort_keys=True, separators=(",", ":")).encode())
    with settings.with_name("config.toml").open("a") as config:  # as Codex's own dialog does
        config.write(f'[hooks.state."{settings}:pre_tool_use:0:0"]\n')
        config.write(f'trusted_hash = "sha256:{digest.hexdigest()}"\n')
    muster("hooks", "install", "--yes")
    assert muster("hooks", "status", "--json").json["agents"][0]["state"] == "alive"

    client.trusting = False
    client.ask("Make the marker", client.shell("touch denied.marker"), "I could not.")
    assert not (client.folder / "denied.marker").exists()
    assert logged(home, "evaluation")[0]["denied"] == "no-marker"
