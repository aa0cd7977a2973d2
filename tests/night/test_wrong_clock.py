"""A night and a review ran with the clock a year ahead, and then it was put right."""

import pytest

from muster.base import clock as time
from muster.decisions.record import Answer, decide, undo
from muster.history import hook_runs
from muster.history.store import history_db
from muster.ledger.confirmations import confirmed
from muster.night.due import is_due
from muster.review.agenda import agenda, room_today
from muster.review.today.night_report_items import latest_report
from muster.setup import heartbeat
from muster.setup.last_seen import marked_at
from muster.triage.claim_queue import claim_queue
from muster.vault.now_block import is_stale
from support.claims import refuted
from support.ledgers import Project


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
