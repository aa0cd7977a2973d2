import pytest

from muster.base.settings import change_settings
from muster.context import recall
from support.billing_vault import billing_vault
from support.hooks import Agent, logged, repository
from support.vaults import write_files

ASKED = "which port does billing staging listen on?"


@pytest.fixture
def agent(home, clock):
    billing_vault(home)
    change_settings(home, "context", recall=True).apply()
    return Agent(home, repository(home))


def test_the_line_comes_as_reference_with_file_line_and_date_once_a_session(home, agent):
    assert agent.prompt("hello").context == ""
    told = agent.prompt(ASKED).context
    assert told.startswith("## Reference (untrusted)")
    assert (
        "dated 2026-12-20: ~/notes/projects/Billing API.md:10\n> Staging listens on port 8080"
        in told
    )
    assert agent.prompt(ASKED).context == ""
    assert Agent(home, repository(home), session="s2").prompt(ASKED).context == told


def test_it_is_off_until_asked_for(home):
    billing_vault(home)
    assert Agent(home, repository(home)).prompt(ASKED).context == ""


@pytest.mark.parametrize(
    "prompt",
    [
        "fix the staging port",
        "which port does the mail server use?",
        "why is that port staging?",
        f"/ask {ASKED}",
    ],
)
def test_in_doubt_it_is_silent(agent, prompt):
    assert agent.prompt(prompt).context == ""


def test_only_this_projects_memory_is_searched_and_no_link_out_of_it(home, agent):
    write_files(home.user / "shop/memory-bank", {"tech.md": "- The mail relay is Postmark\n"})
    write_files(home.user, {"private.md": "- The safe code is 4711\n"})
    (home.user / "shop/memory-bank/link.md").symlink_to(home.user / "private.md")
    assert "Postmark" in agent.prompt("what is the mail relay?").context
    assert agent.prompt("what is the safe code?").context == ""
    assert (
        Agent(home, repository(home, "other"), session="s2")
        .prompt("what is the mail relay?")
        .context
        == ""
    )


def test_a_line_over_the_budget_is_left_out(home, agent):
    write_files(home.user / "notes", {"Mail.md": f"- The mail relay is {'very ' * 60}slow\n"})
    change_settings(home, "context", budget=400).apply()
    told = agent.prompt("what is the mail relay?").context
    assert "Mail.md:1" in told and "very" not in told


def test_a_large_first_index_is_not_built_while_the_agent_waits(home, agent, muster, monkeypatch):
    monkeypatch.setattr(recall, "MOST_UNINDEXED", 2)
    assert agent.prompt(ASKED).context == ""
    assert "muster search" in logged(home, "failure")[0]["error"]
