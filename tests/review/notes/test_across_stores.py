import pytest

from muster.agents.profiles import memories
from muster.base.settings import change_settings
from muster.review.notes import inbox_items, overlaps_items
from muster.vault.folder import INBOX
from support.billing_vault import BILLING, billing_vault, inbox_facts, press, shown, text_of
from support.hooks import Agent, repository
from support.vaults import snapshot, write_files

BANK = {
    "techContext.md": "# Tech\n- The ledger export runs hourly through a cron job\n"
    "- The worker pool has 8 threads\n",
    "progress.md": "# Progress\n- Checkout page finished\n",
}


@pytest.fixture
def shop(home, clock, monkeypatch):
    shop = repository(home)
    write_files(shop / "memory-bank", BANK)
    monkeypatch.chdir(shop)
    return shop


def memory(home, project, files):
    """An agent's own memory of a project, outside its repository."""
    folder = next(f for one in memories().values() for f in one.of_project(home, project))
    write_files(folder, {"MEMORY.md": "", **files})
    return folder


def test_a_fact_never_enters_another_projects_repository(home, shop, muster, monkeypatch):
    change_settings(home, "vault", folder=str(shop / "memory-bank")).apply()
    before, client = snapshot(shop), repository(home, "client")
    monkeypatch.chdir(client)
    assert "kept apart" in muster("capture", "the client's ledger export is late").stderr
    assert "captured 1 fact" in Agent(home, client).prompt("remember: the client owes 400").notice
    muster("inbox")
    assert snapshot(shop) == before
    assert "owes 400" in muster("search", "what does the client owe").stdout
    assert len(inbox_items.KIND.items(home)) == 2


def test_a_line_of_another_project_that_is_there_already_is_not_filed(shop, muster):
    (shop / "memory-bank" / INBOX).write_text("progress: owes 400 <!-- project=client -->\n")
    assert "another project's repository" in muster("inbox").stdout


def test_without_a_vault_the_projects_own_store_takes_it(shop, muster):
    muster("capture", "the ledger export cron job needs a lock file")
    muster("inbox")
    assert "lock file" in (shop / "memory-bank/techContext.md").read_text()


def test_from_the_vaults_inbox_a_fact_reaches_only_its_own_projects_memory(home, shop, muster):
    vault, folder = (
        billing_vault(home),
        memory(home, shop, {"mail.md": "Receipt mails go by Postmark\n"}),
    )
    muster("capture", "Postmark receipt mails need a text part")
    muster("capture", "receipt mails are secret", "--project", "client")
    muster("capture", "the ledger export cron job needs a lock file")
    assert [one["file"] for one in muster("inbox", "--json").json["filed"]] == [
        (folder / "mail.md").as_posix()
    ]
    assert len(inbox_facts(vault)) == 2  # a repository may be published, so that one is asked
    item = next(item for item in inbox_items.KIND.items(home) if "lock" in item.title)
    press(item, "y").options[0].run()
    assert "lock file" in (shop / "memory-bank/techContext.md").read_text()


def test_a_fact_is_compared_with_its_projects_stores(home, shop, muster):
    billing_vault(home)
    muster("capture", "the worker pool has 16 threads")
    assert "techContext.md:3" in muster("inbox").stdout
    muster("inbox", "replace", 1)
    assert "8 threads" not in (shop / "memory-bank/techContext.md").read_text()


@pytest.fixture
def overlapping(home, clock):
    said = "- Staging listens on port 9090\n- Amounts are integer cents\n- Tests need 2 workers\n"
    return billing_vault(home), memory(home, repository(home, "billing-api"), {"api.md": said})


def test_a_memory_that_contradicts_or_restates_the_vault_is_one_item(home, overlapping):
    _, folder = overlapping
    wrong, twice = overlaps_items.KIND.items(home)
    assert "8080" in shown(wrong) and "9090" in shown(wrong)
    press(twice, "n").accept()
    press(wrong, "r").options[0].run()
    assert (
        folder / "api.md"
    ).read_text() == "- Staging listens on port 8080\n- Tests need 2 workers\n"
    assert "9090" in (folder / "api.history.md").read_text()


def test_a_memory_is_held_to_never_drift(home, overlapping):
    (overlapping[1] / "api.md").write_text("- Amounts are decimal floats\n")
    (item,) = overlaps_items.KIND.items(home)
    assert "integer cents" in shown(item)


def test_the_memory_may_be_the_right_one_and_both_may_be_kept(home, overlapping):
    vault, _ = overlapping
    wrong, twice = overlaps_items.KIND.items(home)
    press(twice, "y")
    next(x for x in press(wrong, "r").options if x.label.startswith("Billing")).run()
    assert "port 9090 (as of 2026-12-21)" in text_of(vault, BILLING)
    assert [item.title for item in overlaps_items.KIND.items(home) if "Amounts" in item.title] == []
