import pytest

from muster.base.change import FileMovedOn
from muster.context.memory_proposals import MAX_WAITING, propose
from muster.decisions.record import undo
from muster.review.notes.memory_proposals_items import KIND
from support.hooks import repository, write


@pytest.fixture
def shop(home, monkeypatch):
    monkeypatch.chdir(repository(home))
    return repository(home)


def press(home, key):
    return next(choice for choice in KIND.items(home)[0].choices if choice.key == key).run()


def test_a_proposal_reaches_an_agent_only_after_the_person_keeps_it(home, shop, muster, clock):
    proposed = muster(
        "context", "propose", "--as", "issue", "The cart test\nis flaky", "--json"
    ).json
    assert "needs a person" in muster("context", "accept", proposed["id"], code=1).stderr
    assert muster("context").stdout == ""

    form = press(home, "e")
    form.submit({"text": "The cart test needs port 8443", "topic": "issue"}).accept()

    file = shop / "docs/agent-memory/known-issues.md"
    assert file.read_text() == "# Known issues\n\n- 2026-12-21: The cart test needs port 8443\n"
    assert "port 8443" in muster("context").stdout
    assert KIND.items(home) == []
    undo(home)
    assert not file.exists()
    assert [item.title for item in KIND.items(home)] == ["The cart test is flaky"]


def test_dropped_words_do_not_come_back(home, shop, muster):
    muster("context", "propose", "Use tabs")
    press(home, "n")
    assert "already dropped" in muster("context", "propose", "use  TABS").stdout
    assert muster("context", "proposals", "--json").json == {"proposals": []}


def test_an_edit_made_during_the_confirm_stop_is_not_clobbered(home, shop):
    propose(home, shop, "pattern", "Use tabs")
    stop = press(home, "y")
    file = write(shop / "docs/agent-memory/learned-patterns.md", "- Mine")
    with pytest.raises(FileMovedOn):
        stop.accept()
    press(home, "y").accept()
    assert file.read_text().startswith("- Mine\n- 20")


def test_a_looping_agent_cannot_flood_the_review(home, shop, muster):
    for number in range(MAX_WAITING):
        propose(home, shop, "pattern", f"Fact {number}")
    assert "waiting already" in muster("context", "propose", "One more", code=1).stderr
    assert "1 to 600" in muster("context", "propose", "x" * 601, code=1).stderr
