"""A night and a review ran with the clock a year ahead, and then it was put right."""

import os
import shutil

import pytest

from muster.base import clock as time
from muster.context.task_memory import read_task, start_task
from muster.decisions.record import Answer, decide, undo
from muster.golden.propose import propose
from muster.history import hook_runs
from muster.history.store import history_db
from muster.ledger.confirmations import confirmed
from muster.night.due import is_due
from muster.review.agenda import agenda, room_today
from muster.review.today.night_report_items import latest_report
from muster.setup import heartbeat
from muster.setup.last_seen import marked_at
from muster.setup.snapshots import snapshots, take_snapshot
from muster.triage.claim_queue import claim_queue
from muster.vault.inbox import capture
from muster.vault.inbox_routing import route
from muster.vault.now_block import is_stale
from muster.vault.routing.journal import departures
from support.billing_vault import billing_vault
from support.claims import refuted
from support.ledgers import Project, repository
from support.vaults import make_vault, managed


@pytest.fixture
def ahead(clock):
    clock.advance(days=365)
    return lambda: clock.advance(days=-365)


def test_the_night_is_owed_and_its_alarms_work(home, muster, clock, ahead):
    muster("night")
    heartbeat.review_opened(home)
    ahead()
    assert "in the future" in heartbeat.notice(home) and is_due(home)
    assert marked_at(home, heartbeat.OPENED) is None and latest_report(home) is None
    muster("night")
    assert heartbeat.notice(home) == "" and latest_report(home).stem == str(time.today())
    clock.advance(days=4)
    assert "last ran 4 days ago" in heartbeat.notice(home)


def test_the_queue_has_its_room_and_the_decisions_stand(home, ahead):
    room = room_today(home)
    for number in range(room):
        decide(home, "Judged", Answer("claim", f"t{number}", "fine"))
    Project(home).add()
    ahead()
    refuted(home)
    (claim,) = claim_queue(home, None).today
    assert room_today(home) == room
    assert claim.episode.id in [one.item.id for one in agenda(home).entries]
    assert [one.since < time.now() for one in confirmed(home).values()] == [True]
    assert undo(home) and not confirmed(home)


def test_a_hook_that_logged_in_the_future_is_not_alive_for_a_year(home, ahead):
    def log():
        with history_db(home, hook_runs.SCHEMA) as db:
            hook_runs.take_in(db, [{"kind": "evaluation", "agent": "claude", "at": time.stamp()}])
            return hook_runs.last_evaluations(db)

    log()
    ahead()
    assert log() == {"claude": time.stamp()}


def test_a_now_block_dated_in_the_future_is_stale(ahead):
    written = time.today()
    ahead()
    assert is_stale(active=True, as_of=written, today=time.today(), stale_days=14)


def test_a_candidate_from_the_future_lapses_and_its_fact_is_not_new_for_a_year(home, ahead):
    vault = billing_vault(home)
    for fact in ("billing retries 3 times", "billing runs on 4 hosts", "billing keeps 9 copies"):
        capture(vault, fact)
    route(vault)
    added = propose(vault).added
    ahead()
    again = propose(vault)
    assert added and (again.lapsed, again.added) == (added, [])


def test_routing_from_the_future_is_in_no_report_and_ages_with_later_runs(
    home, muster, clock, ahead
):
    def routed(fact):
        capture(vault, fact)
        route(vault)
        return [filed.fact for _, filed in departures(vault, echoed=True)]

    vault = make_vault(home, {"billing.md": managed("Billing")}, configured=True)
    routed("billing is early")
    ahead()
    assert routed("billing is on time") == ["billing is early", "billing is on time"]
    muster("night", "--only", "report")
    report = latest_report(home).read_text()
    assert "is on time" in report and "is early" not in report
    clock.advance(days=31)
    assert routed("billing is late") == ["billing is late"]


def test_a_task_dated_in_the_future_is_idle_as_its_file_is(home, clock, ahead):
    root = repository(home)
    path = start_task(root, days=7).document.path
    ahead()
    os.utime(path, (0, clock.now.timestamp()))
    assert read_task(root).closed(7) == ""
    clock.advance(days=8)
    assert "8 days ago" in read_task(root).closed(7)
    os.utime(path, (0, clock.now.timestamp() + 10**7))
    assert "in the future" in read_task(root).closed(7)


def test_the_audit_runs_again_and_sees_no_work_in_the_future(home, muster, clock, ahead):
    def audit():
        return muster("night", "--only", "explore").stdout

    note = managed("Billing", [f"Retries twice (as of {time.today()})"])
    make_vault(home, {"billing.md": note}, configured=True)
    refuted(home)
    assert "1 Now block queued; 1 active project" in audit()
    ahead()
    assert "0 active projects" in audit()
    clock.advance(days=31)
    assert "queued before" not in audit()


@pytest.mark.parametrize("expired", [False, True])
def test_a_snapshot_named_in_the_future_goes_once_a_true_one_holds_it_all(home, ahead, expired):
    refuted(home)
    early = take_snapshot(home)
    ahead()
    if expired:
        home.history_db.unlink()
        shutil.rmtree(home.user / ".claude")
    refuted(home, name="later")
    true = take_snapshot(home)
    assert snapshots(home) == ([early, true] if expired else [true])
