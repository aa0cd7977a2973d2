from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.golden.answers import holds, is_gradable


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ("postgres", "We keep **Postgres**."),
        ("Zoë Müller", "ask zoe muller"),
        ("the new queue", "Moving to a new queue"),
        ("eu-west-1", "Runs in `EU-West-1`."),
        ("14 January", "cut-over is January 14th, 2027"),
        ("14 January", "cut-over is 2027-01-14."),
        ("14 January", "cut-over is 2027-01-14T09:00:00Z"),
        ("14 January", "due 14/01/2027"),
        ("14 January", "due 1/14/2027"),
        ("14 January", "due 14-Jan-2027"),
        ("14 January", "切り替えは1月14日です"),
        ("2027-01-14", "on the 14th of Jan"),
        ("Jan. 4, 2027", "on 04 January 2027"),
        ("January 2027", "on 2027-01-14"),
        ("January", "on 2027-01-14"),
        ("2026", "- 2026-11-02: keep Postgres"),
        ("by 3 Sept", "ships by September 3."),
        ("03/04/2026", "signed 03/04/2026"),
        ("8443", "listens on 10.0.0.1:8443."),
        ("8443", "ports 8080,8443"),
        ("1200", "costs $1,200 a month"),
        ("30 s", "timeout is 30s"),
        ("2.1", "pinned to v2.1."),
        ("50%", "50 percent of traffic"),
        ("9:30", "stand-up at 09:30"),
        ("C++", "written in c++17"),
        ("東京", "本番は東京リージョンです"),
        ("８４４３", "port 8443"),
    ],
)
def test_an_answer_is_found_however_it_is_spelt(answer, text):
    assert holds(text, ["something else", answer])


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ("8443", "port 18443"),
        ("443", "port 8443"),
        ("2.1", "version 2.10"),
        ("2.1", "version 2.1.3"),
        ("5", "5.5 hours"),
        ("5", "it was -5 outside"),
        ("200", "costs 1,200"),
        ("12", "- 2026-12-22: nothing"),
        ("30", "at 10:30"),
        ("$40", "costs €40"),
        ("eu-west-1", "eu-west-12"),
        ("4 January", "cut-over is 14 January"),
        ("14 January", "cut-over is 15 January"),
        ("14 January", "14 June, then January"),
        ("14 January 2027", "14 January 2026"),
        ("14 January 2027", "January 2027"),
        ("3 April", "signed 03/04/2026"),
        ("4 March", "signed 03/04/2026"),
        ("2026", "on 14 January"),
        ("Ann", "Joanna and Anne"),
        ("C", "written in C#"),
        ("new queue", "the queue is new"),
    ],
)
def test_a_different_value_is_not_the_answer(answer, text):
    assert not holds(text, [answer])


FORMS = st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%Y/%m/%d", "%d %b"])
DAYS = st.dates(date(2026, 1, 1), date(2026, 12, 31))


@given(DAYS, DAYS, FORMS, FORMS)
def test_two_spellings_match_exactly_when_the_day_is_the_same(one, other, first, second):
    assert holds(f"It is due {one:{first}}, we hope.", [f"{one:{second}}"])
    assert holds(f"It is due {other:{first}}, we hope.", [f"{one:{second}}"]) == (one == other)


@given(st.text())
def test_any_answer_is_found_in_itself(answer):
    assert holds(f"so: {answer} ;", [answer]) == is_gradable(answer)
