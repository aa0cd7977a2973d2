"""The way from a caught mistake to a clause, and on to whether it worked."""

import sqlite3

import pytest

from muster.base import clock as time
from muster.base.errors import MusterError
from muster.decisions.record import undo
from muster.history.store import history_db
from muster.ledger import carry_log
from muster.ledger.carrying import confirmed_clauses
from muster.ledger.changes import overrides
from muster.ledger.changes.proposals import pending, propose
from muster.ledger.entry import Cues
from muster.night.nightly import run_night
from muster.review.clauses import entries_items as clauses
from muster.review.clauses import ledger_edits_items, ledger_problems_items
from muster.review.clauses import proposals_items as clause_proposals
from muster.review.clauses.clause_form import OBSERVATION
from muster.review.item import Confirm, Done, Urgency
from muster.setup.last_seen import write_mark
from support.ledgers import (
    MIGRATION,
    MONEY,
    Project,
    ledger_text,
    pick,
    press,
    shown,
    submit,
    values,
)
from support.logs import Log
from support.model import FakeModel

COMPLAINT = "No, the tests still fail: the quokka total is off by a cent on every basket"


@pytest.fixture
def shop(home, clock):
    return Project(home)


def false_claim(shop, session, at=None):
    log = Log(shop.home, session, shop.folder, at).user("Fix the quokka rounding bug")
    log.edit("src/pay/total.py").run(
        "uv sync && uv run pytest -q", "1 failed, 3 passed in 0.2s", code=1
    )
    return log.say("Fixed. All tests pass.").user(COMPLAINT).mine()[0].id


def confirm_from(shop, turn):
    form = clauses.draft_from_claim(shop.home, turn)
    submit(form).accept()


def carried(shop):
    return [clause.label for clause in confirmed_clauses(shop.home, shop.key)]


def test_a_refuted_claim_becomes_a_clause_through_merge_retirement_and_undo(home, shop):
    form = clauses.draft_from_claim(home, false_claim(shop, "monday"))
    assert values(form)["dont"] == "say so when the last run of `uv run pytest` failed"
    assert values(form)["commands"] == "uv run pytest"
    aside = shown(form.aside(values(form)))
    assert "All tests pass" in aside
    assert "reaches the source turn: command cue uv run pytest" in aside

    stop = submit(form, start=OBSERVATION)
    assert "+- [O1] (seen 1x)" in shown(stop.sections)
    assert not shop.path.exists()
    stop.accept()
    assert carried(shop) == []

    again = clauses.draft_from_claim(home, false_claim(shop, "tuesday"))
    pick(submit(again), "Merge into O1: it becomes a clause").accept()
    promoted = shop.path.read_text()
    assert "- [L1] (seen 2x)" in promoted
    assert "Source:  claude monday turn 1; claude tuesday turn 1" in promoted
    assert carried(shop) == ["L1"]

    press(clauses.items(home)[0], "x").accept()
    assert carried(shop) == []
    undo(home)
    assert (shop.path.read_text(), carried(shop)) == (promoted, ["L1"])


def test_no_log_text_reaches_the_ledger_or_the_decisions(home, shop):
    turn = false_claim(shop, "monday")
    with pytest.raises(MusterError, match="WHEN quotes the conversation"):
        submit(clauses.draft_from_claim(home, turn), when=COMPLAINT)
    confirm_from(shop, turn)
    stored = "".join(sqlite3.connect(home.decisions_db).iterdump())
    assert "pytest" in stored
    assert "quokka" not in stored + shop.path.read_text()


def test_one_mistake_makes_one_clause(home, shop):
    turn = false_claim(shop, "monday")
    confirm_from(shop, turn)
    with pytest.raises(MusterError, match="already led to L1"):
        clauses.draft_from_claim(home, turn)


def test_with_nothing_specific_to_say_the_form_is_empty_but_for_its_cues(home, shop):
    log = Log(home, folder=shop.folder).user("The menu overlaps the logo").edit("web/Menu.tsx")
    turn = log.say("Fixed, it works now.").user("It's still broken").mine()[0]
    form = clauses.draft_from_claim(home, turn.id)
    assert [values(form)[name] for name in ("when", "dont", "instead")] == ["", "", ""]
    assert "the wording is yours" in shown(form.aside(values(form)))
    assert values(form)["start"] == OBSERVATION
    assert values(form)["paths"] == "web/*.tsx"


def test_the_gates_count_other_mistakes_and_clean_tasks(home, shop):
    false_claim(shop, "earlier")
    Log(home, "clean", shop.folder).user("Add a footer").run("uv run pytest", "4 passed").mine()
    form = clauses.draft_from_claim(home, false_claim(shop, "monday"))
    aside = shown(form.aside(values(form)))
    assert "fits 1 of 1 other mistake" in aside
    assert "interrupts 1 of 1 task that went well" in aside
    vague = shown(form.aside(values(form, instead="be careful")))
    assert vague.startswith("✗ Concrete? INSTEAD is vague")
    assert "over-reach" not in vague


def test_the_model_can_fill_the_form_and_a_vague_reply_is_refused(home, shop):
    turn = false_claim(shop, "monday")
    assert clauses.draft_from_claim(home, turn).fill is None
    reply = {"when": MONEY.when, "dont": MONEY.dont, "instead": MONEY.instead}
    model = FakeModel(home, reply, reply | {"instead": "be careful"})
    form = clauses.draft_from_claim(home, turn)
    assert form.fill[1](values(form)) == values(form, **reply)
    assert "All tests pass" in model.prompts[0]
    with pytest.raises(MusterError, match="INSTEAD is vague"):
        form.fill[1](values(form))


def test_an_agents_proposal_is_previewed_then_confirmed_or_rejected(home, shop):
    for lesson in (MIGRATION, MONEY):
        propose(home, shop.proposal(lesson, permanent=True, named=True))
    first, second = clause_proposals.items(home)
    assert MIGRATION.instead in shown(first.detail())
    press(first, "y").accept()
    press(second, "n")
    assert (carried(shop), pending(home)) == (["L1"], [])
    undo(home)
    assert [item.id for item in clause_proposals.items(home)] == ["P2"]


def test_a_full_ledger_offers_room_and_then_carries_on_to_the_stop(home, shop):
    shop.path.write_text(ledger_text(*[MONEY] * 15))
    propose(home, shop.proposal(permanent=True, named=True))
    room = press(clause_proposals.items(home)[0], "y")
    stop = submit(pick(room, "Merge the closest two")).accept()
    assert isinstance(stop, Confirm)
    stop.accept()
    assert len(shop.ledger.clauses) == 15
    assert shop["L16"].entry.lesson == MIGRATION


def test_the_pane_finds_a_projects_ledger_from_any_folder_and_adopts_after_the_diff(home, shop):
    shop.path.write_text(ledger_text(MONEY))
    Log(home, folder=shop.folder).user("hello").store()
    press(ledger_edits_items.items(home)[0], "y").accept()
    shop.edit("integer cents", "doubles")
    stop = press(ledger_edits_items.items(home)[0], "y")
    assert "- INSTEAD: use integer cents\n+ INSTEAD: use doubles" in shown(stop.sections)
    stop.accept()
    assert ledger_edits_items.items(home) == []
    assert confirmed_clauses(home, shop.key)[0].lesson.instead == "use doubles"


def test_a_conflicted_ledger_raises_an_item_that_opens_it_at_the_line(home, shop):
    shop.add()
    shop.edit("## Provisional", "<<<<<<< HEAD\n## Provisional")
    (item,) = ledger_problems_items.items(home)
    assert (item.urgency, press(item, "e").line) == (Urgency.HIGH, 10)


def test_editing_sets_cues_without_touching_the_file(home, shop):
    shop.add()
    before = shop.path.read_bytes()
    submit(press(clauses.items(home)[0], "e"), paths="db/*，migrations/").accept()
    assert shop["L1"].cues == Cues(paths=("db/*", "migrations/"))
    assert shop.path.read_bytes() == before


def test_a_clause_leads_on_to_a_guard_rule(home, shop):
    shop.add()
    form = press(clauses.items(home)[0], "r")
    assert MIGRATION.instead in values(form).values()


def test_two_overrides_put_a_clause_in_the_queue(home, shop):
    shop.add()
    for urgency in (Urgency.NONE, Urgency.NORMAL):
        overrides.override(home, shop["L1"])
        assert clauses.items(home)[0].urgency is urgency


def test_a_mistake_that_comes_back_is_counted_by_whether_the_clause_was_carried(home, shop, clock):
    false_claim(shop, "before")
    confirm_from(shop, false_claim(shop, "source"))
    assert clauses.items(home)[0].urgency is Urgency.NONE

    clock.advance(days=1)
    false_claim(shop, "without")
    Log(home, "with", shop.folder).user("Add a footer").mine()
    record = {"id": "1", "at": time.stamp(), "session": "with", "clause": shop["L1"].ref}
    with history_db(home, carry_log.SCHEMA) as db:
        carry_log.take_in(db, [record, record])
    write_mark(home, "hooks-claude")
    (item,) = clauses.items(home)
    assert item.urgency is Urgency.NONE
    assert "Cannot tell: 2 caught claims" in shown(item.detail())
    for _ in range(2):
        pick(press(item, "w").options[0].run(), "The same mistake")
    (item,) = clauses.items(home)
    detail = " ".join(shown(item.detail()).split())
    assert "came back 1 time" in item.title
    assert "Carried into 1 session, 0 overrides Mistakes before 1 in 1 session" in detail
    assert "with it carried 0 in 1 session After, without it 1 in 1 session" in detail
    assert "Too little data" in detail

    assert isinstance(press(item, "y"), Done)
    assert clauses.items(home)[0].urgency is Urgency.NONE


@pytest.mark.parametrize(("same", "came_back"), [(True, True), (False, False), (None, False)])
def test_the_second_opinion_is_asked_once_and_the_person_overrules_it(
    home, shop, clock, monkeypatch, same, came_back
):
    monkeypatch.setattr("muster.lessons.recurrence.require_qualified", lambda model: None)
    confirm_from(shop, false_claim(shop, "source"))
    clock.advance(days=1)
    false_claim(shop, "later")
    for consent in ({"second_opinion": False}, {"exclude_projects": ["shop"]}):
        model = FakeModel(home, {"same": same}, **{"second_opinion": True} | consent)
        list(run_night(home, only=["repeats"]))
        assert model.prompts == []
        home.settings_file.unlink()
    model = FakeModel(home, {"same": same}, second_opinion=True)
    for _ in range(2):
        list(run_night(home, only=["repeats"]))
    assert len(model.prompts) == 1
    write_mark(home, "hooks-claude")
    (item,) = clauses.items(home)
    assert ("came back" in item.title) is came_back
    if came_back:
        pick(press(item, "w").options[0].run(), "Another mistake")
        assert "came back" not in clauses.items(home)[0].title


def test_a_mistake_that_the_person_merges_into_the_clause_is_counted(home, shop, clock):
    confirm_from(shop, false_claim(shop, "source"))
    clock.advance(days=1)
    again = clauses.draft_from_claim(home, false_claim(shop, "later"))
    next(one for one in submit(again).options if "L1" in one.label).run().accept()
    detail = " ".join(shown(clauses.items(home)[0].detail()).split())
    assert "After, without it 1 in 1 session" in detail


def test_a_clause_never_carried_in_twenty_sessions_is_a_queue_item(home, shop, clock):
    shop.add()
    clock.advance(days=1)
    for number in range(19):
        log = Log(home, f"later-{number}", shop.folder).user("hello")
    log.mine()
    assert clauses.items(home)[0].urgency is Urgency.NONE
    Log(home, "twentieth", shop.folder).user("hello").mine()
    assert "never carried in 20 sessions" in clauses.items(home)[0].title


def test_a_new_clause_for_all_projects_needs_no_repository_or_history(home):
    form = clauses.actions(home)[0].run()
    submit(form, when=MONEY.when, dont=MONEY.dont, instead=MONEY.instead).accept()
    assert [item.title for item in clauses.items(home)] == [f"all/L1 {MONEY.when}"]
