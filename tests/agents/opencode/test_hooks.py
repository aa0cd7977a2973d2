import pytest

from support.hooks import ROOT_DELETE, Agent, confirm_clause, repository, write


@pytest.fixture
def inbox(home, configure):
    configure('[vault]\nfolder = "~/vault"\n')
    return write(home.user / "vault" / "_inbox.md", "")


def test_version_2_has_another_shell_tool(home):
    agent = Agent(home, home.user, "opencode")
    assert agent.send("tool", recording="v2.tool", command=ROOT_DELETE).denial


def test_a_brief_is_not_the_person(home, inbox):
    Agent(home, repository(home), "opencode").send("prompt", recording="prompt.in-subagent")
    assert inbox.read_text() == ""


def test_the_quotes_of_a_headless_run_are_not_the_persons(home, inbox):
    Agent(home, repository(home), "opencode").prompt(r'"Remember: staging is \"blue\" today"')
    assert 'staging is "blue" today' in inbox.read_text()


def test_a_patch_cues_by_the_files_that_it_names(home):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Pricing", "Guess", "Ask the HERON", paths=("price.py",))
    patch = {"patchText": "*** Begin Patch\n*** Update File: price.py\n*** End Patch"}

    answer = Agent(home, shop, "opencode").send("tool", tool_name="apply_patch", tool_input=patch)

    assert "HERON" in answer.context
