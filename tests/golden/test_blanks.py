import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.golden.answers import holds
from muster.golden.blanks import blanked

NAMES = ["Billing API", "billing"]


@pytest.mark.parametrize(
    ("fact", "question", "answer"),
    [
        ("billing audit 2 is on March 3rd, 2027", "billing audit 2 is on ____", "March 3rd, 2027"),
        ("staging listens on port 8443.", "Billing API: staging listens on port ____.", "8443"),
        ("billing runs in eu-west-1", "billing runs in ____", "eu-west-1"),
        ("billing costs $1,200 a month", "billing costs ____ a month", "$1,200"),
        ("billing uses the `ledger_v` table", "billing uses the `____` table", "ledger_v"),
        ("[[people/Ana Costa]] reviews billing", "____ reviews billing", "Ana Costa"),
        ("Refunds in Billing go through Adyen", "Refunds in Billing go through ____", "Adyen"),
        ("billing has 3 pods of 3 in Oslo", "billing has 3 pods of 3 in ____", "Oslo"),
        ("billing 的端口是8443", "billing 的端口是____", "8443"),
    ],
)
def test_the_date_number_or_name_is_blanked(fact, question, answer):
    assert blanked(fact, NAMES) == (question, answer)


@pytest.mark.parametrize("fact", ["Refunds are slow", "billing: 8443", "ask the Billing API team"])
def test_a_fact_with_nothing_to_ask_gives_no_question(fact):
    assert blanked(fact, NAMES) is None


@given(st.lists(st.sampled_from(["port", "Ana", "8", "8.1", "May", "`x-1`", "`---`", "is", ","])))
def test_a_question_never_gives_its_answer_away(parts):
    if made := blanked(fact := " ".join(parts), NAMES):
        assert holds(fact, [made[1]])
        assert not holds(made[0], [made[1]])
