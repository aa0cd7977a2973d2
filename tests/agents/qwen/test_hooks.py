import json

from muster.setup.hooks.settings_file import hook_path
from support.hooks import Agent, confirm_clause, install, logged, repository, write


def test_a_prompt_that_it_does_not_vouch_for_gets_clauses_but_is_not_remembered(home, configure):
    inbox, shop = write(home.user / "vault" / "_inbox.md", ""), repository(home)
    configure('[vault]\nfolder = "~/vault"\n')
    confirm_clause(home, shop, 1, "Fixing a cart total", "Guess", "Count the PELICAN")
    said = "Remember: fix the cart total"

    answer = Agent(home, shop, "qwen").send(
        "prompt", recording="UserPromptSubmit.empty", prompt=said
    )

    assert "PELICAN" in answer.context
    assert inbox.read_text() == ""


def test_the_empty_prompt_after_a_tool_is_no_prompt(home):
    shop = repository(home)
    write(shop / "docs/agent-memory/known-issues.md", "- The OSPREY test is flaky.\n")
    agent = Agent(home, shop, "qwen")
    agent.start()

    assert agent.send("prompt", recording="UserPromptSubmit.empty").output == ""
    assert "OSPREY" in agent.prompt("Go on").context


def test_a_command_that_failed_cues_its_clause_too(home):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Checking", "Guess", "Ask the HERON", commands=("python3",))
    install(home, "qwen")

    answer = Agent(home, shop, "qwen").send("result", recording="PostToolUseFailure.failed")

    assert "HERON" in answer.context
    assert json.loads(answer.output)["hookSpecificOutput"]["hookEventName"] == "PostToolUseFailure"
    hooks = json.loads(hook_path(home, "qwen").read_text())["hooks"]
    assert hooks["PostToolUseFailure"] == hooks["PostToolUse"]
    assert logged(home, "failure") == []
