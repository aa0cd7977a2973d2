import pytest

from muster.vault.note import NoteLine
from muster.vault.routing.echo import difference

FACT = "staging doesn't listen on port 8443"


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("2026-12-21: staging doesn't listen on port 8443", ""),
        ("Port 8443: staging is not listening there (as of 2026-12-21)", ""),
        ("2026-12-21: staging doesn't listen on port 8444", "a number changed"),
        ("2026-12-21: staging doesn't listen on port 18443", "a number changed"),
        ("2026-12-21: staging listens on port 8443", "a negation changed"),
        ("2026-12-21: staging redeployed", "only 20% of its words are there"),
    ],
)
def test_a_line_carries_a_fact_with_its_words_numbers_and_negations(line, why):
    assert difference(FACT, NoteLine(1, line)) == why


def test_the_date_of_a_log_line_does_not_stand_in_for_a_number():
    assert difference("keep 12 replicas", NoteLine(1, "2026-12-21: keep 9 replicas"))
