from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.vault.dates import as_of_dates, redated

SPELLINGS = [
    "(as of 2027-01-23)", "As of 23 Jan 2027", "AS OF January 23, 2027", "as of 23rd of Jan 2027",
    "as-of: 2027/1/23", "as of [[2027-01-23]]", "as of **23.01.2027**", "as of 01/23/2027",
    "as of Sat, 23 Jan. 2027", "as\xa0of 2027‑01‑23", "as of 2027-01-23T10:00", "as of 23-Jan-2027",
]  # fmt: skip


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_date_is_read_however_it_is_spelled(text):
    assert [dated.day for dated in as_of_dates(text)] == [date(2027, 1, 23)]


@pytest.mark.parametrize(
    ("text", "day"), [("May 2026", (2026, 5, 1)), ("Jan 3 2027", (2027, 1, 3))]
)
def test_a_short_month_is_not_taken_for_a_weekday(text, day):
    assert as_of_dates(f"as of {text}")[0].day == date(*day)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "ambiguous"),
        ("2026-02-30", "not a day"),
        ("2026-13-01", "not a day"),
        ("3 Jan", "not a whole date"),
        ("12/20/26", "not a whole date"),
    ],
)
def test_a_doubtful_date_is_named_and_never_guessed(text, cause):
    (dated,) = as_of_dates(f"ready (as of {text})")
    assert dated.day is None
    assert cause in dated.problem


@pytest.mark.parametrize("text", ["as of v2.1", "as of now", "as of 2.1.4", "as of 15 users"])
def test_other_things_after_as_of_are_not_dates(text):
    assert as_of_dates(text) == []


def test_redating_keeps_other_dates_and_a_block_id_last():
    day = date(2026, 12, 21)
    assert redated("Due 2027-01-14 (as of 3 Nov 2026)", day) == "Due 2027-01-14 (as of 2026-12-21)"
    assert redated("Live (as of 3 Nov)", day) == "Live (as of 2026-12-21)"
    assert redated("Live ^state", day) == "Live (as of 2026-12-21) ^state"


@given(st.text(max_size=40), st.dates(date(1990, 1, 1), date(2100, 1, 1)))
def test_any_line_once_redated_is_as_of_that_day(text, day):
    assert {dated.day for dated in as_of_dates(redated(text, day))} == {day}
