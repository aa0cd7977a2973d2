from datetime import date

import pytest

from muster.base.locks import locked
from muster.base.settings import change_settings
from muster.golden.curation import drop
from muster.golden.evaluate import evaluate
from muster.golden.propose import propose
from muster.golden.questions import candidates_file, load_questions
from muster.model.client import find_model
from muster.vault.inbox import capture
from muster.vault.routing.route import route
from support.billing_vault import BILLING, ask, billing_vault, rewrite
from support.model import FakeModel

FACTS = ("billing retries 3 times", "Ana leaves on 4 January", "the website is hosted by Fastly")


@pytest.fixture
def vault(home, clock):
    return billing_vault(home)


def routed(vault, *facts):
    for fact in facts:
        capture(vault, fact)
    assert len(route(vault).filed) == len(facts)


def test_two_a_night_each_with_an_expiry_and_its_source(vault, clock):
    routed(vault, *FACTS)
    host, leave = propose(vault).added
    assert (host.question, host.expires) == ("the website is hosted by ____", date(2027, 3, 21))
    assert leave.expires == date(2027, 1, 4)
    drop(vault, host.id)
    assert propose(vault).added == []
    clock.advance(days=1)
    (retries,) = propose(vault).added
    assert (retries.source, retries.fact) == (f"{BILLING}:17", FACTS[0])
    assert candidates_file(vault.root).questions == (leave, retries)


def test_an_agent_that_proposes_a_clause_does_not_hold_up_the_questions(vault):
    routed(vault, FACTS[0])
    with locked(vault.home, "proposal"):
        assert len(propose(vault).added) == 1


def test_a_fact_that_is_already_asked_about_gives_no_candidate(vault):
    ask(vault, "q", "How many times does billing retry?", "3", "search")
    routed(vault, FACTS[0])
    assert propose(vault).added == []


def test_a_question_that_would_pass_without_its_fact_is_no_candidate(vault):
    routed(vault, "billing refunds also go through Adyen")
    assert propose(vault).added == []


def test_unread_candidates_lapse(vault, clock):
    routed(vault, FACTS[0])
    propose(vault)
    clock.advance(days=7)
    assert propose(vault).lapsed == []
    clock.advance(days=1)
    assert len(propose(vault).lapsed) == 1
    assert candidates_file(vault.root).questions == load_questions(vault.root) == ()


def test_the_setting_promotes_only_what_the_source_note_still_answers(home, vault):
    routed(vault, FACTS[0], FACTS[2])
    assert propose(vault).promoted == []
    rewrite(vault, BILLING, "retries 3", "retries 5")
    change_settings(home, "golden", auto_promote=True).apply()
    assert [candidate.answer for candidate in propose(vault).promoted] == [("Fastly",)]
    assert [result.grade for result in evaluate(vault).results] == ["pass"]


@pytest.mark.parametrize(
    ("question", "answer", "failure"),
    [
        ("How often does billing retry?", 3, ""),
        ("Does billing retry 3 times?", "3", "gives the answer away"),
        ("How often does billing retry?", "5", "not in the fact"),
        ("", "3", "question is empty"),
    ],
)
def test_the_models_question_is_used_only_when_it_is_sound(home, vault, question, answer, failure):
    FakeModel(home, {"question": question, "answer": answer})
    routed(vault, FACTS[0])
    proposal = propose(vault, find_model(home))
    expected = ("billing retries ____ times", "") if failure else (question, "fake")
    assert (proposal.added[0].question, proposal.added[0].by) == expected
    assert [failure in text for text in proposal.failures] == [True] * bool(failure)
