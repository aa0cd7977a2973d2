import os
from datetime import timedelta

import pytest

from muster.base import clock
from muster.context.task_memory import STEPS, add_to_task
from muster.setup.heartbeat import Heartbeat, write_heartbeat
from support.hooks import (
    AGENTS,
    SHOW_A_LINE,
    TOLD_AT_THE_PROMPT,
    Agent,
    confirm_clause,
    logged,
    repository,
    write,
)
from support.logs import Log

MIGRATION = "Changing a database migration", "Edit an applied migration", "Add a new migration"
PROMPT = "Please change the database migration so that it adds an index on the orders table"


@pytest.fixture
def shop(home):
    return repository(home)


@pytest.mark.parametrize("name", AGENTS)
def test_with_nothing_to_say_a_hook_says_nothing(home, shop, name):
    agent = Agent(home, shop, name)
    assert [agent.start().output, agent.prompt(PROMPT).output] == ["", ""]
    assert not home.data.exists()
    assert [path.name for path in shop.iterdir()] == [".git"]


@pytest.mark.parametrize("name", TOLD_AT_THE_PROMPT)
def test_a_clause_is_carried_once_a_session_and_recorded(home, shop, name):
    ref = confirm_clause(home, shop, 1, *MIGRATION)
    agent = Agent(home, shop, name)

    assert agent.prompt("Make the logo on the landing page a little larger and bluer").output == ""
    assert "Required response: Add a new migration" in agent.prompt(PROMPT).context
    assert agent.prompt(PROMPT).output == agent.start("resume").output == ""
    assert Agent(home, shop, name, "s2").prompt(PROMPT).context
    assert Agent(home, repository(home, "other"), name, "s3").prompt(PROMPT).output == ""
    assert [(r["clause"], r["session"]) for r in logged(home, "carry")] == [
        (ref, "s1"),
        (ref, "s2"),
    ]


def test_an_unconfirmed_ledger_is_never_carried(home, shop):
    entry = "- **WHEN** {}\n- **DON'T** {}\n- **INSTEAD** {}\n".format(*MIGRATION)
    write(shop / "Atlas.md", f"# Atlas\n\n## Confirmed Clauses\n\n### L1\n{entry}")
    assert Agent(home, shop).prompt(PROMPT).output == ""


def test_a_short_prompt_is_matched_with_what_it_answers(home, shop):
    confirm_clause(home, shop, 1, *MIGRATION)
    log = Log(home).user("add an index").run("cat big.sql", "x" * 400_000)
    log.say("Shall I change the database migration?")
    assert Agent(home, shop).prompt("yes to all").output == ""
    assert (
        Agent(home, shop).send("prompt", prompt="yes to all", transcript_path=str(log.path)).context
    )


def test_a_task_notification_is_no_prompt(home, shop):
    confirm_clause(home, shop, 1, *MIGRATION, words=("price",))
    assert (
        Agent(home, shop).send("prompt", recording="UserPromptSubmit.task-notification").output
        == ""
    )


def test_resuming_repeats_only_what_is_done_and_compaction_repeats_everything(home, shop):
    confirm_clause(home, shop, 1, *MIGRATION)
    write(shop / "docs/agent-memory/known-issues.md", "- The cart test is flaky.\n")
    add_to_task(shop, STEPS, "Renamed the column")
    agent = Agent(home, shop)
    assert "flaky" in agent.start().context
    agent.prompt(PROMPT)

    resumed, compacted = agent.start("resume").context, agent.start("compact").context

    words = ("Done: Renamed the column", "flaky", "Add a new migration")
    assert [word in resumed for word in words] == [True, False, False]
    assert [word in compacted for word in words] == [True, True, True]
    assert agent.prompt(PROMPT).output == ""


def test_copilot_gets_it_all_again_at_the_prompt_after_a_compaction(home, shop):
    confirm_clause(home, shop, 1, *MIGRATION, always=True)
    agent = Agent(home, shop, "copilot")
    assert agent.start().context

    assert agent.send("compact").output == ""
    assert agent.prompt(PROMPT).context.count("Add a new migration") == 1
    assert agent.prompt(PROMPT).output == ""


def test_a_standing_clause_too_large_for_the_start_comes_with_the_first_prompt(
    home, shop, configure
):
    configure("[context]\nbudget = 400\n")
    confirm_clause(home, shop, 1, "Anything", "Guess " * 60, "Check it", always=True)
    agent = Agent(home, shop)
    assert "Check it" not in agent.start().context
    assert "Check it" in agent.prompt("hello").context


def test_a_keyword_points_to_its_live_documents_once(home, shop):
    write(shop / "docs" / "billing.md", "How billing works.")
    write(
        shop / "triggers.md",
        "| When | Read |\n|--|--|\n| invoice, VAT | `docs/billing.md`, `gone.md` |",
    )
    agent = Agent(home, shop)

    assert agent.prompt("Make the private notes public").output == ""
    told = agent.prompt("Why are the Invoices late?").context
    assert "> See docs/billing.md" in told
    assert "gone.md" not in told
    assert agent.prompt("And the VAT?").output == ""


def test_one_broken_source_is_logged_and_costs_no_other(home, shop, configure):
    confirm_clause(home, shop, 1, *MIGRATION, always=True)
    write(shop / ".agent-memory/session.json", "{ broken")
    configure("[context]\nbudgte = 900\n")

    assert "Add a new migration" in Agent(home, shop).start().context
    errors = " ".join(record["error"] for record in logged(home, "failure"))
    assert "session.json:1" in errors
    assert "Did you mean budget?" in errors


@pytest.mark.parametrize("name", SHOW_A_LINE)
def test_a_late_night_is_one_line_for_the_person(home, shop, name):
    then = clock.now() - timedelta(days=2)
    write_heartbeat(home, Heartbeat(started=then, finished=then, whole=then))
    answer = Agent(home, shop, name).start()
    assert "night needs attention" in answer.notice
    assert answer.context == ""


def test_the_records_of_long_past_sessions_are_swept(home, shop):
    old = write(home.cache / "sessions" / "old-" / "key", "").parent
    recent = write(home.cache / "sessions" / "recent-" / "key", "").parent
    os.utime(old, (0, 0))
    Agent(home, shop, session="../../escape").start()
    assert (old.exists(), recent.exists()) == (False, True)
