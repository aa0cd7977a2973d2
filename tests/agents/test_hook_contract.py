"""What holds for every agent that has a wire, on payloads recorded from its real client."""

import json

import pytest

from muster.agents import wire as wires
from muster.agents.hook_setup import hook_setups
from muster.base.errors import MusterError
from muster.hooks import dispatch
from muster.setup.hooks import installing
from muster.setup.hooks.settings_file import hook_path
from support.hooks import (
    AGENTS,
    ROOT_DELETE,
    Agent,
    Answer,
    about,
    confirm_clause,
    install,
    logged,
    payload,
    recorded,
    repository,
    through_shell,
    write,
)

every_agent = pytest.mark.parametrize("agent", AGENTS)


@every_agent
def test_from_install_to_uninstall(home, muster, agent):
    shop, setup = repository(home), hook_setups()[agent]
    confirm_clause(home, shop, 1, "Pushing", "Force it", "Ask the HERON", commands=("git push",))
    confirm_clause(home, shop, 2, "Fixing a cart total", "Guess", "Count the PELICAN")
    write(shop / "docs/agent-memory/known-issues.md", "- The OSPREY test is flaky.\n")
    muster("hooks", "advise", "offloaded", "on")

    [done] = muster("hooks", "install", "--agent", agent, "--yes", "--json").json["installed"]
    assert done["proof"] == "it logged the call, and denied an example of rm-recursive-root"
    commands = install(home, agent)
    assert commands.keys() == about(agent)["events"].keys()

    def send(event, **fields):
        sent = payload(agent, event, shop, **fields)
        return Answer(agent, through_shell(commands[event], home.env, sent))

    opening = send("start").context + send("prompt", prompt="Fix the cart total").context
    if late := about(agent).get("prompt_context_at"):
        opening += send(late).context
    assert (opening.count("OSPREY"), opening.count("PELICAN")) == (1, 1)
    assert send("prompt", prompt="Fix the cart total").output == ""

    denied = send("tool", command=ROOT_DELETE)
    assert "Instead:" in denied.denial
    assert setup.denies(denied.output)
    assert send("tool", command="ls").output == ""
    pushed = [send(event, command="git push") for event in ("tool", "result") if event in commands]
    assert "".join(answer.context for answer in pushed).count("HERON") == 1
    assert not any(setup.denies(answer.output) for answer in pushed)
    assert [(r["agent"], r["command"]) for r in logged(home, "evaluation")] == [
        (agent, command) for command in (ROOT_DELETE, "ls", "git push")
    ]

    log = about(agent).get("log_at_stop")  # for an agent that sends no closing words
    if "stop" in commands and about(agent)["reads"]["notice"]:
        said = {"last_assistant_message": "It should work now. Please try it and let me know."}
        stopped = send("stop", **({"transcript_path": str(recorded(agent) / log)} if log else said))
        assert stopped.notice.startswith("Muster: the agent left it to you")
        assert (stopped.denial, stopped.context) == ("", "")

    assert logged(home, "failure") == []
    muster("hooks", "uninstall", "--agent", agent, "--yes")
    assert not hook_path(home, agent).exists()


@every_agent
def test_the_trial_payload_is_the_recorded_one_in_small(agent):
    def within(part, whole):
        if isinstance(part, dict):
            return all(key in whole and within(part[key], whole[key]) for key in part)
        return type(part) is type(whole)

    trial, real = hook_setups()[agent].trial_payload("s1", "/x", "ls"), payload(agent, "tool", "/x")
    assert within(trial, real)
    names = [key for key in real if key.lower().endswith("name")]  # of the event and the tool
    assert names
    assert [trial.get(key) for key in names] == [real[key] for key in names]


def install_with_a_faulty_wire(home, monkeypatch, agent, fault):
    """The installed command runs a script that spoils the wire first."""
    script = f"""import sys
sys.path.append({str(installing.SCRIPT.parents[2])!r})
from muster.agents.{agent}.wire import AgentWire
from muster.hooks.dispatch import main
{fault}
main(sys.argv[1:])
"""
    faulty = write(home.user / "muster" / "hooks" / "run.py", script)
    monkeypatch.setattr("muster.setup.hooks.installed_command.SCRIPT", faulty)
    with pytest.raises(MusterError) as refusal:
        install(home, agent)
    assert not hook_path(home, agent).exists()
    return refusal.value.message


@every_agent
def test_the_trial_fails_a_wire_that_does_not_know_the_shell_tool(home, monkeypatch, agent):
    fault = "AgentWire.read_tool = lambda *given: None"
    assert "logged nothing" in install_with_a_faulty_wire(home, monkeypatch, agent, fault)


@every_agent
def test_the_trial_fails_a_denial_in_a_form_that_the_agent_ignores(home, monkeypatch, agent):
    answers = (Agent(home, home.user, other).run(ROOT_DELETE).output for other in AGENTS)
    foreign = next(answer for answer in answers if not Answer(agent, answer).denial)
    assert '"deny"' in foreign
    fault = f"AgentWire.answer = lambda wire, call: {foreign!r}"
    assert "did not deny" in install_with_a_faulty_wire(home, monkeypatch, agent, fault)


def test_an_agent_that_runs_anothers_hooks_is_answered_and_logged_as_itself(home, monkeypatch):
    monkeypatch.setattr(type(wires.wire_of("claude")), "caller", lambda wire, sent: "gemini")
    sent = json.dumps(payload("gemini", "tool", home.user, command=ROOT_DELETE)).encode()

    output = dispatch.respond(dispatch.Event("claude", "tool", home.env), sent)

    assert Answer("gemini", output).denial
    assert logged(home, "evaluation")[0]["agent"] == "gemini"
