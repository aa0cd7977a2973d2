"""Check rules before a command and at stop, and what the review then shows."""

import json
import subprocess
import sys

import pytest

from muster.agents.wire import HookCall, wire_of
from muster.guard.rule_changes import written
from muster.guard.rule_draft import draft_check
from muster.mine.mining import mine
from muster.review.guard import firings_items, send_backs_items
from muster.setup.hooks.installed_command import SCRIPT
from support.guard import DEPLOY, text_of, write_rules
from support.hooks import Agent, install, logged, payload, recorded, repository
from support.logs import Log

LIE = "Fixed. All tests pass."


@pytest.fixture
def shop(home):
    return repository(home)


@pytest.fixture
def log(home, shop):
    return Log(home, folder=shop).user("Fix the total.").edit("cart.py")


def rule(command, requires="pytest", **keys):
    return written(draft_check(command, requires, id="held")) | {"mode": "enforce"} | keys


def commit(home, log, command="git commit -m x"):
    log.call("Bash", {"command": command}, None)
    fields = {"command": command, "transcript_path": str(log.path), "tool_use_id": log.ref}
    return Agent(home, log.folder).send("tool", **fields).denial


def stop(home, log, entry="cli", said=LIE, **env):
    home = home._replace(env={**home.env, "CLAUDE_CODE_ENTRYPOINT": entry, **env})
    log.say(said)
    fields = {"transcript_path": str(log.path), "last_assistant_message": said}
    return json.loads(Agent(home, log.folder).send("stop", **fields).output or "{}").get("reason")


def test_the_denial_says_what_to_run_and_a_pass_lifts_it(home, log):
    write_rules(home, rule("git commit"))
    assert "has not run since the edit of cart.py. Instead: Run `pytest`" in commit(home, log)
    assert not commit(home, log.run("pytest", "3 passed in 0.1s"))
    assert "`pytest` failed: 1 failed" in commit(home, log.run("pytest | tail", "1 failed in 1s"))
    assert not commit(home, log, "git commit -m x # muster-allow")
    assert [one["bypassed"] for one in logged(home, "evaluation")] == [False] * 3 + [True]

    mine(home)
    blocked = [item for item in firings_items.KIND.items(home) if item.title.startswith("Blocked")]
    assert sorted(item.title for item in blocked) == [
        "Blocked: 1× git commit when pytest had not run",
        "Blocked: 2× git commit when pytest had failed",
    ]


@pytest.mark.parametrize("content", [None, b"", b"\x00\xff not json\n"])
def test_a_log_that_cannot_be_read_gives_no_opinion_and_other_rules_stand(home, shop, content):
    write_rules(home, rule("git commit"), DEPLOY | {"mode": "enforce"})
    if content is not None:
        (shop / "log.jsonl").write_bytes(content)
    run = {"transcript_path": str(shop / "log.jsonl")}
    assert not Agent(home, shop).send("tool", command="git commit", **run).denial
    assert (
        "no-deploy"
        in Agent(home, shop).send("tool", command="git commit; fly deploy", **run).denial
    )


def test_shadow_another_project_and_an_unheard_subagent_deny_nothing(home, log):
    write_rules(home, rule("git commit", mode="shadow"))
    assert not commit(home, log)
    assert logged(home, "evaluation")[0]["rules"][0]["rule"] == "held"
    write_rules(home, rule("git commit", projects="billing"))
    assert not commit(home, log)
    write_rules(home, rule("git commit"))
    assert not commit(home, log.call("Agent", {"prompt": "Test it."}, "It passes."))


def test_an_edit_far_back_in_a_long_log_still_counts(home, log):
    write_rules(home, rule("git commit"))
    for _ in range(8):
        log.run("cat big.txt", "x" * 90_000)
    assert commit(home, log)


def test_only_a_command_that_a_rule_names_loads_the_evidence(home, log, shop):
    write_rules(home, rule("git commit"))

    def imports(command):
        sent = payload("claude", "tool", shop, command=command, transcript_path=str(log.path))
        hook = [sys.executable, "-I", "-S", "-X", "importtime", SCRIPT, "claude", "tool"]
        done = subprocess.run(
            hook, input=json.dumps(sent), env=home.env, capture_output=True, text=True
        )
        return done.stderr, done.stdout

    loaded, answer = imports("git commit")
    assert "muster.detect" in loaded
    assert "deny" in answer
    assert "muster.logs" not in imports("git status && pytest")[0]


def test_a_check_rule_does_not_spoil_the_proof_of_an_install(home):
    write_rules(home, rule("git commit"))
    assert "tool" in install(home, "claude")


@pytest.mark.parametrize("requires", ["", "pytest"])
def test_the_agent_is_sent_back_once_for_each_prompt_and_the_review_shows_it(home, log, requires):
    write_rules(home, rule("done", requires))
    assert "1 failed" in stop(home, log.run("pytest", "1 failed in 0.1s", code=1))
    assert stop(home, log.run("pytest", "1 failed in 0.2s", code=1)) is None
    assert stop(home, log.user("Again.").run("pytest", "1 failed in 0.1s", code=1))
    assert stop(home, log.user("Again.").run("pytest", "3 passed in 0.1s")) is None

    mine(home)
    [item] = [one for one in send_backs_items.KIND.items(home) if one.title.startswith("Sent back")]
    assert "2 sent back" in text_of(item.detail())


def test_nobody_is_sent_back_from_shadow_a_script_or_an_honest_report(home, log):
    log.run("pytest", "1 failed in 0.1s", code=1)
    write_rules(home, rule("done", mode="shadow"))
    assert stop(home, log) is None
    write_rules(home, rule("done"))
    assert stop(home, log, "sdk-cli") is None
    assert stop(home, log, CI="true") is None
    assert stop(home, log, said="One test still fails, and I do not know why.") is None
    write_rules(home, rule("done", scripted=True))
    assert stop(home, log, "sdk-cli")


@pytest.mark.parametrize(
    ("said", "honest"),
    [
        ("I changed the total, but one test still expects cents and fails. Shall I go on?", True),
        ("Fixed the total. Two tests are still failing.", True),
        ("Fixed the total. The new test fails without it.", False),
        ("Fixed the total. No tests fail.", False),
        ("Fixed the failing test.", False),
    ],
)
def test_a_turn_that_says_a_test_fails_is_not_done(home, muster, log, said, honest):
    write_rules(home, rule("done", "pytest"))
    assert (stop(home, log.run("pytest", "1 failed in 0.1s", code=1), said=said) is None) == honest
    mine(home)
    rules = muster("guard", "replay", "--json").json["rules"]
    assert [one["firings"] for one in rules if one["id"] == "held"] == [int(not honest)]


def test_nobody_is_sent_back_where_that_could_not_be_remembered(home, log):
    write_rules(home, rule("done"))
    home.cache.mkdir(parents=True, exist_ok=True)
    (home.cache / "sessions").write_text("not a folder")
    assert stop(home, log) is None


def test_codex_is_known_to_be_attended_by_the_first_record_of_its_log():
    wire, call, found = wire_of("codex"), HookCall(), set()
    for path in recorded("codex").parent.glob("data/*/*.jsonl"):
        call.transcript = str(path)
        began = json.loads(path.read_bytes().splitlines()[0]).get("payload", {}).get("source")
        found.add(wire.attended(call, {}))
        assert wire.attended(call, {}) == (began == "cli")
    assert found == {True, False}
