import pytest

from muster.decisions.record import undo
from muster.lessons import rule_shortlist
from muster.lessons.rule_candidates import candidates, dismiss
from muster.lessons.rule_shortlist import shortlist
from support.logs import Log


@pytest.fixture(autouse=True)
def said(home):
    for session in ("monday", "tuesday"):
        Log(home, session=session).user("Always use pnpm, never npm.").say("Noted.").mine()
    log = Log(home, session="friday").user("Tabs go in the makefile.").say("Noted.")
    log.user("Make that a rule.").say("Noted.").mine()


def test_a_second_look_gives_the_same_without_searching_again(home, monkeypatch):
    first = shortlist(home)
    assert [one.state for one in first] == ["ready", "ready"]
    monkeypatch.delattr(rule_shortlist, "candidates")
    assert shortlist(home) == first
    assert "pnpm" not in (home.cache / "rule-candidates.json").read_text()


def test_it_follows_answers_new_sessions_and_forgotten_ones(home, muster):
    dismiss(home, shortlist(home)[0])
    assert len(shortlist(home)) == 1
    undo(home)
    assert len(shortlist(home)) == 2
    Log(home, session="sunday").user("Never squash commits.").say("Noted.").mine()
    assert len(shortlist(home)) == 3
    muster("forget", "monday", "--yes")
    assert [one.state for one in shortlist(home)] == ["ready", "waiting", "waiting"]


def test_a_damaged_cache_is_made_again(home):
    shortlist(home)
    (home.cache / "rule-candidates.json").write_text("[1")
    assert shortlist(home) == candidates(home)


def test_said_once_only_lasting_wording_is_listed(home):
    log = Log(home, session="sunday").user("Don't rename the basket module.").say("Done.")
    log.user("Never edit the changelog by hand.").say("Noted.").mine()
    assert [one.state for one in candidates(home)].count("waiting") == 2
    assert [one.text for one in shortlist(home)][2:] == ["Never edit the changelog by hand."]
