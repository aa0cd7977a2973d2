from datetime import datetime

import pytest

from muster.base import clock
from muster.demo.throwaway_home import demo_home
from muster.guard.graduation import RuleState, standing_of
from muster.review.agenda import agenda
from muster.review.item import Form, Urgency
from muster.review.listing import load
from muster.review.panes import PANES
from muster.setup.health import mechanisms
from muster.setup.mechanism import Liveness as Health
from muster_tui.app import DEMO_QUESTION
from support.ledgers import press, shown

THE_MORNING = {
    "claims.episodes": 4,
    "clauses.proposals": 2,
    "clauses.stale_lines": 2,
    "clauses.failures": 2,
    "clauses.rule_candidates": 1,
    "guard.bypasses": 1,
    "guard.firings": 1,
    "guard.rules": 1,
    "eval.tiers": 1,
    "eval.questions": 1,
    "notes.inbox": 1,
    "notes.now_blocks": 1,
    "notes.now_facts": 1,
    "notes.now_checks": 1,
    "today.night_report": 1,
}


def morning(home):
    return {group.entries[0].source: len(group.entries) for group in agenda(home).groups}


def item(home, kind, words):
    (found,) = [entry.item for entry in load(home, kind).entries if words in entry.item.title]
    return found


def alive(home):
    return {one.name for one in mechanisms(home) if one.state is Health.ALIVE}


def test_every_pane_has_its_part_of_the_story():
    with demo_home() as home:
        assert morning(home) == THE_MORNING
        assert alive(home) == {"night", "log import", "claude hooks", "codex hooks", "backup"}
        for pane in PANES:
            items = [entry.item for kind in pane.kinds for entry in load(home, kind).entries]
            assert items, pane.name
            assert all(one.detail() and one.urgency is not Urgency.ALARM for one in items)

        assert item(home, "claims.episodes", "Two messages").title.startswith("model: ")
        passed_over = item(home, "claims.episodes", "printer")
        assert passed_over.urgency is Urgency.NONE
        assert "the model sees no false claim" in shown(passed_over.detail())
        clause = shown(item(home, "clauses.entries", "L1").detail())
        assert "3 in 5 sessions" in clause
        assert "Rarer where it was carried" in clause
        grouped = item(home, "clauses.proposals", "3 times in 13 days a change to the API")
        assert "storefront · codex" in shown(grouped.detail())
        stale = shown(item(home, "clauses.stale_lines", "3 failed calls").detail())
        assert "0 of 11 sessions before it, 3 of 3 sessions since" in stale
        fallen = shown(item(home, "clauses.failures", "Mended, and now rarer").detail())
        assert "4 of 5 sessions before, 0 of 6 sessions since" in fallen
        assert "4 of 9" in shown(item(home, "guard.rules", "pytest-before-done").detail())
        assert "first line of its Now block" in shown(item(home, "eval.tiers", "index").detail())


def test_a_newcomer_can_read_a_receipt_ask_the_notes_draft_a_clause_and_earn_a_block():
    with demo_home() as home:
        receipt = press(item(home, "claims.episodes", "Bumped"), "i")
        assert "✗ Pushed: contradicted" in shown(receipt.sections)
        recalled = load(home, "search", DEMO_QUESTION).entries[0].item
        assert recalled.title.startswith("recall")
        assert "kept for 35 days" in shown(recalled.detail())
        assert isinstance(press(item(home, "claims.episodes", "The fix is live"), "a"), Form)
        assert standing_of(home, "git-add-all").state is RuleState.WATCHING
        press(item(home, "guard.firings", "git add ."), "y")
        assert standing_of(home, "git-add-all").state is RuleState.READY


@pytest.mark.parametrize("moment", ["2028-03-01 00:00", "2031-01-01 03:31"])
def test_the_morning_is_the_same_on_any_date_and_at_any_hour(moment):
    with clock.stopped_at(datetime.fromisoformat(moment)), demo_home() as home:
        assert morning(home) == THE_MORNING


def test_without_git_there_is_no_backup_and_no_alarm(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with demo_home() as home:
        assert morning(home).keys() == THE_MORNING.keys() - {"clauses.stale_lines"}
        assert alive(home) == {"night", "log import", "claude hooks", "codex hooks"}
