from datetime import date

import pytest

from muster.base.errors import MusterError
from muster.decisions.record import undo
from muster.golden.evaluate import evaluate
from muster.golden.propose import propose
from muster.golden.questions import load_questions
from muster.review.eval import candidates_items as golden_candidates
from muster.review.eval import questions_items as eval_questions
from muster.review.eval import tiers_items as eval_tiers
from muster.review.item import Edit, Urgency
from muster.vault.inbox import capture
from muster.vault.routing.route import route
from support.billing_vault import BILLING, ask, billing_vault, press, rewrite


@pytest.fixture
def vault(home, clock):
    vault = billing_vault(home)
    ask(vault, "date", "When is the billing cut-over?", "14 January", "search")
    ask(vault, "port", "Which port does billing staging use?", "8080", "search")
    evaluate(vault)
    return vault


def typed(form, **values):
    return form.submit({field.name: field.value for field in form.fields} | values)


def test_a_fall_stays_until_it_is_noted_and_the_next_fall_is_new(home, vault, clock):
    rewrite(vault, BILLING, "8080", "9443")
    for _ in range(2):
        clock.advance(days=1)
        evaluate(vault)
    (fall,) = eval_tiers.KIND.items(home)
    assert fall.title == "search test fell from 2/2 to 1/2"
    assert press(fall, "o") == Edit(vault.root / BILLING, 10)
    press(fall, "y")
    assert eval_tiers.KIND.items(home) == []
    rewrite(vault, BILLING, "14 January", "21 January")
    evaluate(vault)
    assert [item.title for item in eval_tiers.KIND.items(home)] == [
        "search test fell from 1/2 to 0/2"
    ]


def test_changing_the_answer_or_retiring_settles_a_fall(home, vault):
    rewrite(vault, BILLING, "8080", "9443")
    rewrite(vault, BILLING, "14 January", "21 January")
    evaluate(vault)
    press(eval_tiers.KIND.items(home)[0], "x").options[0].run()
    typed(press(eval_tiers.KIND.items(home)[0], "e"), answer="9443 | https")
    assert [question.answer for question in load_questions(vault.root)] == [("9443", "https")]
    assert eval_tiers.KIND.items(home) == []


def test_a_new_hard_question_is_not_a_fall(home, vault):
    ask(vault, "new", "Who is on call?", "Priya", "search")
    evaluate(vault)
    assert eval_tiers.KIND.items(home) == []


def test_the_form_refuses_what_the_file_could_not_hold(home, vault):
    form = eval_questions.KIND.actions(home)[0].run()
    with pytest.raises(MusterError, match="answer needs a word"):
        typed(form, question="Who?", answer=" | ")
    with pytest.raises(MusterError, match="not a date"):
        typed(form, question="Who?", answer="Ana", expires="soon")
    typed(form, question="Who advises?", answer="Ana", expires="2027-02-01")
    assert load_questions(vault.root)[-1].expires == date(2027, 2, 1)


def test_a_candidate_is_promoted_with_an_edit_and_undo_returns_it(home, vault):
    capture(vault, "billing retries 3 times")
    route(vault)
    propose(vault)
    (item,) = golden_candidates.KIND.items(home)
    assert item.urgency is Urgency.OPTIONAL
    typed(press(item, "e"), question="How often does billing retry?")
    assert load_questions(vault.root)[-1].source == f"{BILLING}:17"
    assert golden_candidates.KIND.items(home) == []
    undo(home)
    assert (len(load_questions(vault.root)), len(golden_candidates.KIND.items(home))) == (2, 1)
