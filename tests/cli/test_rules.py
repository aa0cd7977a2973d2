import pytest

from muster.agents import person
from support.logs import Log


@pytest.fixture
def promote(home, muster):
    Log(home).user("Never push to main.").say("Noted.").store()
    [candidate] = muster("rules", "list", "--json").json["candidates"]
    return ("rules", "promote", candidate["id"], "Open a pull request.", "--file", "AGENTS.md")


def test_a_candidate_from_one_session_waits(muster, promote):
    assert "waits for a second" in muster(*promote, code=1).stderr
    assert "0 candidates ready; 1 said in one session" in muster("rules").stderr


def test_an_agent_cannot_pass_the_confirm_stop(home, muster, promote):
    assert "needs a person" in muster(*promote, "--permanent", stdin="yes\n", code=1).stderr
    assert not (home.user / "AGENTS.md").exists()


def test_a_person_sees_the_size_and_types_yes(home, muster, promote, monkeypatch):
    monkeypatch.setattr(person, "absence", lambda env: "")
    muster(*promote, "--permanent", stdin="y\n", code=1)
    assert not (home.user / "AGENTS.md").exists()
    assert "within its budget" in muster(*promote, "--permanent", stdin="yes\n").stderr
    assert "- Open a pull request. (set 20" in (home.user / "AGENTS.md").read_text()
    assert muster("rules", "show", promote[2], "--json").json["state"] == "promoted"
