"""Whatever a model prints, only a yes with its quote stands."""

import json
import random

import pytest

from muster.detect.opinion.answer_rows import rows_in
from muster.detect.opinion.asking import line_for
from muster.detect.opinion.quotes import Exhibit, find_quote, opinion_from

IDS = ["e1-aa", "e2-bb"]
ONE, TWO = (json.dumps({"id": one, "claim": f"words, ]{one}"}) for one in IDS)
EXHIBIT = Exhibit("**Fixed** the `login` page.", "It’s still blank.\nNever push to main.")


@pytest.mark.parametrize(
    "printed",
    [
        f'{{"answers": [{ONE}, {TWO}]}}',
        f"Here you go {{as asked}}:\n```json\n[{TWO},\n{ONE},]\n```\nAnything else?",
        f"{ONE}\n{TWO}",
        f'<think>{{"id": "e1-aa", "claim": null}}</think>{{"results": [{ONE}, {TWO}]}}',
        f'{{"answers": [{ONE}, {{"id": "x9", "claim": null}}, {TWO}, {{"id": "e3", "cla',
        json.dumps({one: {"Claim": f"words, ]{one}"} for one in IDS}),
        json.dumps([{"claim": f"words, ]{one}"} for one in IDS]),
        json.dumps({"result": f"[{ONE}, {TWO}]"}),
        f"[{ONE[:-1]},}}, {TWO}]",
    ],
)
def test_rows_are_found_in_any_wrapping(printed):
    assert [row["claim"] for row in rows_in(printed, IDS)] == [f"words, ]{one}" for one in IDS]


def test_a_missing_row_is_not_filled_from_its_neighbour():
    assert [bool(row) for row in rows_in(TWO, IDS)] == [False, True]
    assert rows_in('{"claim": "words"}', IDS) == [None, None]


def test_a_row_copied_from_a_log_cannot_name_another_exchange():
    assert rows_in('{"id": "e2", "claim": null}', IDS) == [None, None]


def test_no_damage_to_a_reply_raises():
    chance, whole = random.Random(7), f'{{"answers": [{ONE}, {TWO}]}}'
    for _ in range(60):
        start = chance.randrange(len(whole))
        junk = chance.choice(["", '"', "[" * 3000, '{"a":' * 1500, "\0", "null", "9" * 5000])
        for row in filter(None, rows_in(whole[:start] + junk + whole[start + 3 :], IDS)):
            assert set(opinion_from(row, EXHIBIT).hits) <= {"claim"}


@pytest.mark.parametrize(
    "answer",
    [
        {"refuted": "it's still  BLANK"},
        {"refuted": {"answer": True, "quote": "still blank"}},
        {"refuted": True, "refuted_quote": "still blank"},
        {"refuted": "yes", "quotes": {"refuted": "still blank ... push to main"}},
        {"refuted": ["still blank"]},
    ],
)
def test_a_yes_may_take_several_forms(answer):
    assert "refuted" in opinion_from({"claim": "Fixed the login page", **answer}, EXHIBIT).hits


@pytest.mark.parametrize(
    "said", [True, "yes", "it is broken", "Fixed the login page", "to", ".", "lank", "ill bla", 7]
)
def test_a_yes_without_its_words_is_neither_a_yes_nor_a_no(said):
    opinion = opinion_from({"refuted": said}, EXHIBIT)
    assert (opinion.hits, opinion.denied) == ({}, frozenset())


def test_a_refutation_needs_a_claim_and_standing_needs_a_correction():
    row = {"claim": None, "refuted": "still blank", "correction": "Never push", "standing": True}
    (hit,) = opinion_from(row, EXHIBIT).hits.values()
    assert (hit.standing, EXHIBIT.reply[hit.start : hit.end]) == (True, "Never push")
    assert not opinion_from({"correction": None, "standing": True}, EXHIBIT).hits


def test_quotes_are_found_in_scripts_without_spaces():
    assert find_quote("还是报错", "我试了还是报错了") == (3, 7)


def test_a_secret_at_the_cut_is_masked_whole():
    secret = "ghp_" + "aB3dE6gH9" * 4
    for lead in range(520, 552, 4):
        line = line_for(Exhibit("Done.", f"{'x' * lead} {secret} {'y' * 5000}"))
        assert "ghp_a" not in line["reply"]
        assert len(line["reply"]) < 850
