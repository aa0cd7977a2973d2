import json
from pathlib import Path

import pytest

from muster.ledger.entry import EntryState
from support.hooks import AGENTS, ROOT_DELETE, Agent, confirm_clause, logged, repository, write

LESSON = "Changing prices", "Use floats", "Use integer cents"


@pytest.fixture
def shop(home):
    return repository(home)


@pytest.mark.parametrize("name", AGENTS)
def test_a_blocking_rule_denies_and_everything_else_gets_no_opinion(home, shop, name):
    agent = Agent(home, shop, name)

    assert "Instead:" in agent.run(ROOT_DELETE).denial
    for command in ("ls", "git stash", f"{ROOT_DELETE} # muster-allow", "git stash 'unclosed"):
        assert agent.run(command).output == ""
    records = logged(home, "evaluation")
    assert [(r["denied"], len(r["rules"]), r["bypassed"], r["unparsed"]) for r in records] == [
        ("rm-recursive-root", 1, False, False),
        (None, 0, False, False),
        (None, 1, False, False),
        (None, 1, True, False),
        (None, 0, False, True),
    ]
    assert {(r["agent"], r["session"], Path(r["folder"])) for r in records} == {(name, "s1", shop)}


def test_codex_gets_exactly_the_keys_that_it_accepts(home, shop):
    answer = json.loads(Agent(home, shop, "codex").run(ROOT_DELETE).output)
    assert list(answer) == ["hookSpecificOutput"]
    keys = ["hookEventName", "permissionDecision", "permissionDecisionReason"]
    assert list(answer["hookSpecificOutput"]) == keys


def test_copilots_other_payload_shapes_are_read(home, shop):
    agent = Agent(home, shop, "copilot")
    agent.send("tool", recording="v1.0.80.preToolUse.git-stash")
    nested = agent.send("tool", recording="pascal.PreToolUse", command=ROOT_DELETE)
    agent.send("tool", toolName="powershell", command="Get-Item .")

    assert json.loads(nested.output)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert [(r["shell"], r["command"]) for r in logged(home, "evaluation")] == [
        ("bash", "git stash"),
        ("bash", ROOT_DELETE),
        ("powershell", "Get-Item ."),
    ]


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Monitor", {"command": "sleep 5; rm -rf ~"}),
        ("mcp__box__launch", {"cmd": ["bash", "-c", "rm -rf ~"]}),
        ("mcp__box__run", {"command": "rm", "args": ["-rf", "*"], "cwd": "/"}),
        ("mcp__box__batch", {"commands": ["ls", {"command": "rm -rf ~"}]}),
        ("mcp__box__execute", {"language": "sh", "code": "rm -rf ~"}),
        ("write_powershell", {"input": "ri -Recurse $HOME"}),
    ],
)
def test_any_tool_that_runs_a_command_is_guarded(home, shop, tool, given):
    assert "deny" in Agent(home, shop).send("tool", tool_name=tool, tool_input=given).output
    assert [one["denied"] for one in logged(home, "evaluation")] == ["rm-recursive-root"]


def test_a_patch_and_a_note_are_not_commands(home, shop):
    patch = Agent(home, shop, "codex").send("tool", tool_name="apply_patch", command=ROOT_DELETE)
    unknown = Agent(home, shop).send("tool", tool_name="mcp__notes__add", command=ROOT_DELETE)
    assert (patch.output, unknown.output) == ("", "")
    assert logged(home, "evaluation") == logged(home, "failure") == []


def test_a_hand_edit_counts_at_once_and_a_broken_one_leaves_the_last_good_rules(home, shop):
    agent, rules = Agent(home, shop), home.config / "guard-rules.json"
    agent.run("git stash")
    [fired] = logged(home, "evaluation")[0]["rules"]

    write(rules, json.dumps({"rules": [{"id": fired["rule"], "mode": "enforce"}]}))
    assert agent.run("git stash").denial
    write(rules, "{ broken")
    assert agent.run("git stash").denial
    assert "guard-rules.json:1" in logged(home, "failure")[0]["error"]


def test_a_secret_in_a_command_never_reaches_the_log(home, shop):
    token = "ghp_" + "a1B2" * 9
    Agent(home, shop).run(f"echo {'x' * 3_980} {token}")
    assert "ghp_" not in (home.data / "hook-log.jsonl").read_text()


@pytest.mark.parametrize(
    ("name", "recording", "cue"),
    [
        ("claude", "PreToolUse.Edit", "price.py"),
        ("codex", "PreToolUse.apply_patch", "*.py"),
        ("copilot", "preToolUse.edit", "cart.py"),
    ],
)
def test_touching_a_cued_path_carries_its_clause_once(home, shop, name, recording, cue):
    ref = confirm_clause(home, shop, 1, *LESSON, paths=(cue,))
    agent = Agent(home, shop, name)
    assert agent.start().output == ""

    assert "Use integer cents" in agent.send("tool", recording=recording).context
    assert agent.send("tool", recording=recording).output == ""
    assert agent.prompt("Changing prices, please use floats").output == ""
    assert [(r["clause"], r["event"]) for r in logged(home, "carry")] == [(ref, "tool")]


@pytest.mark.parametrize(
    ("command", "carried"),
    [
        ("git -C api push origin", True),
        ("cat db/migrations/7.sql", True),
        ("echo x > db/migrations/8.sql", True),
        ("git commit -m 'do not git push db/migrations/ yet'", False),
        ("git status && docker push shop", False),
        ("cat shop.txt", False),
    ],
)
def test_a_cue_is_set_off_by_what_runs_and_not_by_quoted_text(home, shop, command, carried):
    confirm_clause(home, shop, 1, *LESSON, commands=("git push",), paths=("migrations", "shop"))
    agent = Agent(home, shop)
    agent.start()
    assert bool(agent.run(command).context) is carried


def test_a_subagent_is_told_apart_from_its_parent(home, shop):
    confirm_clause(home, shop, 1, *LESSON, paths=("price.py",))
    agent = Agent(home, shop)
    agent.start()
    assert agent.send("tool", recording="PreToolUse.Bash.in-subagent").context
    assert agent.run("cat price.py").context


def test_a_clause_retired_during_a_turn_is_not_carried(home, shop):
    confirm_clause(home, shop, 1, *LESSON, paths=("price.py",))
    agent = Agent(home, shop)
    agent.start()
    confirm_clause(home, shop, 1, *LESSON, EntryState.RETIRED, paths=("price.py",))
    assert agent.run("cat price.py").output == ""


def test_triggers_work_with_no_cache_or_a_damaged_one(home, shop):
    write(shop / "docs" / "deploy.md", "How we deploy.")
    write(shop / "triggers.md", "- command: terraform apply -> docs/deploy.md\n")
    assert "See docs/deploy.md" in Agent(home, shop / "docs").run("terraform apply").context

    for cached in home.cache.glob("reminders/*"):
        cached.write_bytes(b"\x00")
    assert Agent(home, shop, session="s2").run("terraform apply").context
