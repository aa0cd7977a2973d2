import sqlite3

from muster.base import database
from muster.context import reminders
from muster.context.sources import Sources
from support.hooks import Agent, confirm_clause, repository, write


def prompted(home):
    agent = Agent(home, repository(home))
    agent.prompt("hello")
    return agent


def test_a_clause_confirmed_during_a_session_reaches_its_next_prompt(home):
    agent = prompted(home)
    confirm_clause(home, agent.folder, 1, "Pricing", "Guess", "Ask first", words=("invoice",))
    assert "Ask first" in agent.prompt("mend the invoice").context


def test_a_clause_that_is_still_in_the_journal_is_cued(home):
    confirm_clause(home, repository(home), 1, "Pulling", "Guess", "Look", commands=("git pull",))
    agent = prompted(home)
    reader = sqlite3.connect(home.decisions_db)
    reader.execute("SELECT * FROM decisions").fetchall()

    confirm_clause(home, agent.folder, 2, "Pushing", "Force", "Ask first", commands=("git push",))

    assert "Ask first" in agent.run("git push").context
    reader.close()


def test_a_trigger_written_in_the_vault_fires_at_the_next_command(home, configure):
    write(home.user / "vault" / "Deploy.md", "A note.")
    configure('[vault]\nfolder = "~/vault"\n')
    agent = prompted(home)
    write(home.user / "vault" / "triggers.md", "- command: terraform apply -> [[Deploy]]\n")
    assert "See ~/vault/Deploy.md" in agent.run("terraform apply").context


def test_a_document_is_pointed_to_only_while_it_is_there_and_inside(home):
    document = write(repository(home) / "triggers.md", "- command: make -> a.md\n").with_name(
        "a.md"
    )
    agent = prompted(home)
    assert agent.run("make").output == ""

    document.symlink_to(write(home.user / "private.md", "Not the repository's."))
    assert agent.run("make").output == ""

    document.unlink()
    write(document, "A document.")
    assert "See a.md" in agent.run("make").context


def test_reminders_made_while_a_source_was_unreadable_are_made_again(home, monkeypatch):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Pushing", "Force it", "Ask first", commands=("git push",))
    with monkeypatch.context() as patched:
        patched.setattr(database, "FORMAT", 0)  # as if a newer Muster had written it
        Sources(home, shop).prepare_reminders()
    assert reminders.prepared(str(home.cache), str(shop)).all == []

    assert "Ask first" in prompted(home).run("git push").context


def test_a_damaged_cache_is_rebuilt(home):
    confirm_clause(home, repository(home), 1, "Pushing", "Force", "Ask first", commands=("push",))
    agent = prompted(home)
    for kept in (home.cache / "reminders").iterdir():
        kept.write_bytes(b"\xff[")
    assert "Ask first" in agent.run("git push").context
