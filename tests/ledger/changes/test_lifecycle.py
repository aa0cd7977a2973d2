import shutil
import subprocess
from dataclasses import replace

import pytest

from muster.base.change import FileMovedOn
from muster.base.errors import MusterError
from muster.decisions.record import undo
from muster.ledger import ledger_places
from muster.ledger.carrying import confirmed_clauses
from muster.ledger.changes import adoption, filing, lifecycle, overrides
from muster.ledger.changes.proposals import pending, propose
from muster.ledger.changes.wording import GateFailed
from muster.ledger.entry import Cues, EntryState, Severity
from support.ledgers import MIGRATION, MONEY, Project, ledger_text


@pytest.fixture
def shop(home):
    return Project(home)


def carried(shop):
    return {clause.label: clause.lesson for clause in confirmed_clauses(shop.home, shop.key)}


def entries(shop):
    return [(entry.id, entry.state, entry.seen) for entry in shop.ledger.file.entries]


def test_an_observation_becomes_a_clause_only_when_seen_in_a_separate_session(home, shop):
    shop.add(permanent=False, cues=Cues(words=("alembic",)))
    lifecycle.merge(home, shop["O1"], shop.proposal(session="s1")).apply(home)
    assert (entries(shop), carried(shop)) == ([("O1", EntryState.OBSERVATION, 1)], {})
    lifecycle.merge(home, shop["O1"], shop.proposal(MONEY, session="s2")).apply(home)
    assert (entries(shop), carried(shop)) == ([("L1", EntryState.CLAUSE, 2)], {"L1": MIGRATION})
    assert shop["L1"].entry.source == "audit s1; audit s2"
    assert shop["L1"].cues.words == ("alembic",)


def test_a_high_severity_mistake_is_a_clause_at_first_sight(shop):
    shop.add(permanent=False, severity=Severity.DATA_LOSS)
    assert (
        "- [L1] (seen 1x, severity: high, confirmed on first occurrence)" in shop.path.read_text()
    )


def test_a_failed_gate_writes_nothing(home, shop):
    with pytest.raises(GateFailed, match="Actionability gate failed: INSTEAD is vague"):
        shop.add(replace(MIGRATION, instead="be careful"))
    assert not shop.path.exists()


def test_an_id_is_never_used_twice(home, shop):
    shop.add()
    shop.add(MONEY)
    lifecycle.join(shop["L1"], shop["L2"], MONEY).apply(home)
    shop.add()
    assert entries(shop) == [("L1", EntryState.CLAUSE, 2), ("L3", EntryState.CLAUSE, 1)]
    assert carried(shop) == {"L1": MONEY, "L3": MIGRATION}


def test_a_sixteenth_clause_waits_for_a_retirement_but_an_observation_does_not(home, shop):
    shop.path.write_text(ledger_text(*[MONEY] * 15))
    shop.add(permanent=False)
    with pytest.raises(lifecycle.LedgerFull):
        lifecycle.promote(shop["O1"])
    lifecycle.retire(shop["L4"]).apply(home)
    lifecycle.promote(shop["O1"]).apply(home)
    assert carried(shop) == {"L16": MIGRATION}


def test_retirement_is_undone_to_the_byte(home, shop):
    shop.add()
    before = shop.path.read_bytes()
    lifecycle.retire(shop["L1"]).apply(home)
    assert carried(shop) == {}
    undo(home)
    assert (shop.path.read_bytes(), carried(shop)) == (before, {"L1": MIGRATION})


def test_the_second_override_marks_it_stale_and_keeping_it_starts_afresh(home, shop):
    shop.add()
    for stale in (False, True):
        overrides.override(home, shop["L1"])
        assert ("review: stale" in shop.path.read_text()) is stale
    assert shop["L1"].confirmed
    overrides.keep(shop["L1"]).apply(home)
    assert overrides.override(home, shop["L1"]) == 1
    assert not shop["L1"].entry.stale


def test_only_three_clauses_are_carried_always(shop):
    for _ in range(3):
        shop.add(cues=Cues(always=True))
    with pytest.raises(MusterError, match="L1, L2, L3 are already carried always"):
        shop.add(cues=Cues(always=True))


def test_an_edit_made_after_the_preview_is_not_clobbered(home, shop):
    shop.add()
    plan = lifecycle.add(home, shop.ledger, shop.proposal(MONEY))
    shop.edit("# Atlas Ledger", "# Atlas Ledger\nOurs.")
    with pytest.raises(FileMovedOn):
        plan.apply(home)
    assert list(shop.ledger.records) == ["L1"]


def test_an_edit_made_while_a_proposal_waited_is_noticed_and_kept(home, shop):
    propose(home, shop.proposal(MONEY, permanent=True))
    assert not pending(home)[0].ledger_moved_on
    shop.path.write_text(ledger_text(MIGRATION))
    assert pending(home)[0].ledger_moved_on
    filing.keep_apart(home, pending(home)[0]).apply(home)
    assert [entry.lesson for entry in shop.ledger.file.entries] == [MIGRATION, MONEY]
    assert pending(home) == []


def test_proposing_the_same_thing_twice_queues_it_once(home, shop):
    drafts = [shop.proposal(), shop.proposal(), shop.proposal(session="s2")]
    assert [propose(home, draft).id for draft in drafts] == ["P1", "P1", "P2"]


def test_a_cloned_ledger_is_carried_only_once_adopted(shop):
    shop.path.write_text(ledger_text(MIGRATION, MONEY))
    assert carried(shop) == {}
    shop.adopt("L2")
    assert carried(shop) == {"L2": MONEY}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("integer cents", "whatever works"),
        ("1x", "1x, RETIRED"),
        ("[L1]", "[L2]"),
        ("INSTEAD", "X"),
    ],
)
def test_the_confirmed_text_stands_through_any_edit_and_can_be_restored(home, shop, old, new):
    shop.add(MONEY)
    shop.edit(old, new)
    assert carried(shop) == {"L1": MONEY}
    assert not any(one.confirmed for one in shop.ledger.listed)
    adoption.restore(shop.ledger, "L1").apply(home)
    assert shop["L1"].confirmed


def test_a_merge_shows_in_full_the_unconfirmed_words_that_it_would_confirm(home, shop):
    shop.path.write_text(ledger_text(MONEY).replace("  DON'T", "\n\n\n  DON'T"))
    plan = lifecycle.reword(home, shop["L1"], MONEY, Cues(words=("tax",)))
    assert "  INSTEAD: use integer cents" in plan.unseen


def test_clauses_stay_in_their_project_except_those_for_all(home, shop):
    shop.add()
    everywhere = replace(
        shop.proposal(MONEY, permanent=True), ledger_id=ledger_places.for_all_projects(home)
    )
    filing.keep_apart(home, everywhere).apply(home)
    assert list(carried(shop)) == ["L1", "all/L1"]
    assert list(carried(Project(home, "blog"))) == ["all/L1"]


def test_the_place_is_asked_once_and_a_private_ledger_leaves_the_repository_alone(home, shop):
    proposal = shop.proposal(permanent=True)
    _, private = filing.undecided_places(home, proposal)
    filing.keep_apart(home, proposal, private).apply(home)
    assert filing.undecided_places(home, proposal) == []
    filing.keep_apart(home, shop.proposal(MONEY, permanent=True)).apply(home)
    assert list(carried(shop)) == ["private/L1", "private/L2"]
    assert [ledger.path for ledger in ledger_places.known_ledgers(home)] == [private.path]
    assert not shop.path.exists()


def test_someone_elses_atlas_in_any_letter_case_leaves_only_the_private_place(home, shop):
    (shop.folder / "atlas.md").write_text("# House rules\n")
    options = filing.undecided_places(home, shop.proposal())
    assert options == [ledger_places.private_ledger(home, shop.key)]


def test_a_proposal_outlives_the_worktree_that_it_was_made_in(home, shop):
    tree = home.user / "tree"
    for command in (["commit", "--allow-empty", "-m", "start"], ["worktree", "add", str(tree)]):
        subprocess.run(["git", "-C", shop.folder, *command], check=True, capture_output=True)
    draft = replace(
        shop.proposal(permanent=True), ledger_id=ledger_places.repository_ledger(home, tree)
    )
    shutil.rmtree(tree)
    filing.keep_apart(home, draft).apply(home)
    assert list(carried(shop).values()) == [MIGRATION]
    assert not tree.exists()


@pytest.mark.parametrize("place", [0, 1], ids=["repository", "private"])
def test_clauses_follow_a_project_that_gains_a_remote(home, shop, place):
    proposal = shop.proposal(permanent=True)
    filing.keep_apart(home, proposal, filing.undecided_places(home, proposal)[place]).apply(home)
    remote = ["remote", "add", "origin", "https://example.com/team/shop.git"]
    subprocess.run(["git", "-C", shop.folder, *remote], check=True)
    renamed = Project(home)
    filing.keep_apart(home, renamed.proposal(MONEY, permanent=True)).apply(home)
    assert renamed.key == "example.com/team/shop"
    assert list(carried(renamed).values()) == [MIGRATION, MONEY]
    assert len(ledger_places.known_ledgers(home)) == 1


def test_clauses_follow_an_alias(home, shop, configure):
    shop.add()
    configure(f'[history.aliases]\n"{shop.key}" = "example.com/team/store"\n')
    assert len(confirmed_clauses(home, "example.com/team/store")) == 1
