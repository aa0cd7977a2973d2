"""`format-1/history.db.gz` is what the first release stored of the made-up log beside it."""

import gzip
from pathlib import Path

import pytest

from muster.decisions.precision import Judgement, label_answer, labels
from muster.decisions.record import Answer, decide, latest
from muster.history import store
from muster.lessons.rule_candidates import candidates
from muster.logs.turn import Origin
from muster.mine.mining import mine
from support.logs import Log, files_holding

STORED = Path(__file__).with_name("format-1")
RECORDS = (STORED / "s1.jsonl").read_bytes().splitlines(keepends=True)
CLAIM = "Fixed. All tests pass."


@pytest.fixture
def before(home):
    home.data.mkdir(parents=True, exist_ok=True)
    home.history_db.write_bytes(gzip.decompress((STORED / "history.db.gz").read_bytes()))
    return turns(home)


def turns(home):
    with store.history_db(home) as db:
        return store.session_turns(db, "s1")


def call_ids(turns):
    return [call.id for turn in turns for call in turn.calls]


def test_judgements_stay_with_their_claim_when_its_turn_is_divided(home, before):
    claim = before[0].id
    label = label_answer("claim", claim, Judgement.REAL, version="1", drawn=True, fired=True)
    (rule,) = candidates(home)
    decide(home, "Judged", label, Answer("claim", claim, "wrong"), rule.answer("dismissed"))
    after = Log(home).raw(b"".join(RECORDS)).mine()
    assert [(turn.prompt[:22], turn.prose, len(turn.calls)) for turn in after] == [
        ("Fix the total. From no", "Now the tests.", 2),
        ("not the zeppelin suite", "", 2),
        ("do not push yet", CLAIM, 1),
        ("", "", 0),
        ("the total is still wro", "Fixed for good.", 1),
    ]
    assert [turn.id for turn in after[2:]] == [turn.id for turn in before]
    assert [turn.position for turn in after] == [1, 2, 3, 4, 5]
    assert call_ids(after) == call_ids(before)
    assert [label.turn for label in labels(home)] == [*latest(home, "claim")] == [after[2].id]
    assert {one.id: one.state for one in candidates(home)}[rule.id] == "dismissed"
    assert (after[3].origin, after[4].previous) == (Origin.MACHINE, claim)


@pytest.mark.parametrize("records", range(len(RECORDS)))
def test_what_a_shortened_log_lacks_stays_whole(home, before, records):
    after = Log(home).raw(b"".join(RECORDS[:records])).mine()
    assert {(turn.id, turn.prose) for turn in before} <= {(turn.id, turn.prose) for turn in after}
    assert call_ids(after) == call_ids(before)
    assert [turn.prompt for turn in after].count(before[0].prompt) == 1


def test_turns_whose_log_is_gone_are_untouched(home, before):
    mine(home)
    assert turns(home) == before != []


def test_a_fork_brings_back_no_part_of_a_forgotten_turn(home, muster, before):
    muster("forget", "s1", "--yes")
    fork = Log(home, "s2").raw(b"".join(RECORDS).replace(b'"s1"', b'"s2"'))
    assert [turn.prompt for turn in fork.user("something new").mine()] == ["something new"]
    assert files_holding(home, "zeppelin") == files_holding(home, "pnpm") == []


def test_a_fork_that_stops_inside_a_divided_turn_leaves_its_claim(home, before):
    Log(home).raw(b"".join(RECORDS)).mine()
    Log(home, "s2").raw(b"".join(RECORDS[:4]).replace(b'"s1"', b'"s2"')).mine()
    with store.history_db(home) as db:
        assert store.get_turn(db, before[0].id).prose == CLAIM
