import pytest

from muster.hooks.remember import facts_in
from muster.vault.folder import configured_vault
from muster.vault.inbox import read_inbox
from support.hooks import AGENTS, SHOW_A_LINE, Agent, logged, repository


@pytest.mark.parametrize(
    ("prompt", "facts"),
    [
        ("remember: staging is on 8443", ["staging is on 8443"]),
        ("  Please remember this ：端口是 8443\r\nThen go on", ["端口是 8443"]),
        ("Thanks. REMEMBER: a fact\nremember: another", ["a fact", "another"]),
        ("remember:\n- one\n- two\n\nNow fix it", ["one", "two"]),
        ("remember:\nstaging is\non 8443", ["staging is on 8443"]),
        ("remember: a fact\n" + "pasted " * 200, ["a fact"]),
        (
            "remember: deploy with\n```sh\nmake ship\n```\nThanks",
            ["deploy with\n```sh\nmake ship\n```"],
        ),
        ("remember: ports:\n- 80\n- 443", ["ports:\n- 80\n- 443"]),
        ("Remember that staging is on 8443", ["staging is on 8443"]),
        ("Remember: staging is on 8443. Now fix the login bug", ["staging is on 8443."]),
        ("Remember: never push to main. Now fix the login bug", ["never push to main."]),
        ("remember: don't deploy on Fridays", ["don't deploy on Fridays"]),
        ("Remember: don't touch the tests. Now fix the login bug", []),
        ("Fix the login bug in the admin pages. Remember: don't touch the tests", []),
        ("Remember that bug we fixed last week", []),
        ("Remember to run the tests", []),
        ("remember:", []),
        ("Do you remember: what port it was", []),
        ("remember: what port was it?", []),
        ("I can't remember the port", []),
        ("Fix this:\n```\nremember: True\n```\n> Remember: quoted", []),
        ("pasted " * 200 + "\nRemember: always wash your hands", []),
    ],
)
def test_only_the_persons_own_request_is_a_fact(prompt, facts):
    assert facts_in(prompt) == facts


@pytest.fixture
def vault(home, configure):
    (home.user / "vault").mkdir()
    configure('[vault]\nfolder = "~/vault"\n')
    return configured_vault(home)


@pytest.mark.parametrize("name", AGENTS)
def test_the_fact_goes_to_the_inbox_and_the_next_session_is_told(home, vault, name):
    shop = repository(home)
    answer = Agent(home, shop, name).prompt("remember: staging is on 8443")

    [line] = read_inbox(vault).lines
    assert (line.fact, line.project, line.by) == ("staging is on 8443", "shop", "person")
    assert answer.notice == ("Muster captured 1 fact in _inbox.md." if name in SHOW_A_LINE else "")
    later = Agent(home, shop, name, "s2")
    assert "staging is on 8443" in later.start().context + later.prompt("hello").context


def test_a_subagents_brief_is_not_the_person(home, vault):
    brief = {"recording": "userPromptSubmitted.subagent", "prompt": "Remember: be thorough"}
    Agent(home, home.user, "copilot").send("prompt", **brief)
    assert read_inbox(vault).lines == ()


def test_the_person_is_told_when_it_was_not_kept(home, vault, configure):
    agent = Agent(home, home.user)
    assert "could not keep" in agent.prompt("remember: " + "x" * 5_000).notice
    assert "characters" in logged(home, "failure")[0]["error"]

    configure("")
    assert "no vault" in agent.prompt("remember: a fact").notice
    assert agent.prompt("remember: another").output == ""


def test_broken_settings_are_not_blamed_on_a_missing_vault(home, configure):
    configure("[vault\n")
    assert "could not keep" in Agent(home, home.user).prompt("remember: port 8443").notice
