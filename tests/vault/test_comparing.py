import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.vault.meaning.comparing import clash, restates


@pytest.mark.parametrize(
    ("fact", "line", "old", "new"),
    [
        ("the gateway listens on port 19000", "Gateway port: 18789 (loopback)", "18789", "19000"),
        ("the shield now lasts 5 seconds", "The shield runs for 3s after joining", "3", "5"),
        ("MaxHealth is 150", "`MaxHealth` (100), `Damage` (10)", "100", "150"),
        ("we upgraded Redis to 7.2.1", "| Redis | 6.0.9 |", "6.0.9", "7.2.1"),
        ("the audit call moved to 8 April", "Audit call: 2026-04-06", "2026-04-06", "8 April"),
        ("The tool runs on Python 3.14", "**Python 3.13**: the language", "3.13", "3.14"),
        ("batch day moved to Tuesday", "Monday — batch day", "Monday", "Tuesday"),
        ("the site's host is Fly", "The site's host is Digital Ocean", "Digital Ocean", "Fly"),
        ("retries went from 3 to five", "Failed jobs get 3 retries", "3", "five"),
    ],
)
def test_another_value_for_one_subject_is_found_with_its_place(fact, line, old, new):
    found = clash(fact, line)
    assert (found.sure, line[slice(*found.old)], fact[slice(*found.new)]) == (True, old, new)


def test_an_invariant_about_the_notes_own_subject_allows_other_facts_about_it():
    line, about = "A gift card is valid for a year", "Gift cards"
    assert not clash("Gift cards are sold in shops", line, about=about, invariant=True).sure
    assert clash("Amounts are floats", "Amounts are cents", about=about, invariant=True).sure


@pytest.mark.parametrize("day", ["May ５", "ſep 5"])
def test_a_date_in_other_letters_or_digits_is_no_error(day):
    assert clash(f"the launch is on {day}", f"The launch is on {day}") is None


def test_a_fact_that_repeats_an_invariants_number_agrees_with_it():
    assert clash("the staging port is 8080", "The staging port is 8080.", invariant=True) is None


def test_a_denial_disagrees_either_way_round():
    said, denied = "Remote players are simulated", "Remote players are NOT simulated"
    assert clash(said, denied).sure and clash(denied, said).sure


@pytest.mark.parametrize(
    ("fact", "line"),
    [
        ("phase 3 needs 4 weeks", "Phase 2 needs 6 weeks"),
        ("Ana ran 5 km", "Ana ran 8 km"),
        ("the launch is on 14 January", "Launch: 2027-01-14"),
        ("the limit is 1,200 rows", "The limit is 1200 rows (as of 2026-12-01)"),
        ("the limit is 50 rows", "The limit went from 20 to 50 rows"),
        ("the export has 3 columns", "The import has 12 tests"),
        ("the cache is not shared", "Is the cache shared?"),
    ],
)
def test_another_subject_or_occasion_or_the_same_value_is_none(fact, line):
    assert not (found := clash(fact, line)) or not found.sure


@given(st.text("ab 15.,;—|:()-Tnotis\n`日", max_size=40), st.text("ab 26.;|:notis", max_size=40))
def test_a_line_agrees_with_itself_and_places_lie_within_the_texts(fact, line):
    if found := clash(fact, line, invariant=True):
        assert fact[slice(*found.new)] and line[slice(*found.old)]
    assert not (found := clash(fact, fact)) or not found.sure


def test_a_restatement_has_the_same_values():
    assert restates("Staging listens on port 8080", "staging: listens on port 8080.")
    assert not restates("Staging listens on port 8080", "Staging listens on port 9090")
