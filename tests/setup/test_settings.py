from contextlib import suppress
from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.errors import MusterError
from muster.setup.settings import backup_settings, night_settings, time_of_day


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("3:30", time(3, 30)),
        (" 03.30 ", time(3, 30)),
        ("03:30:00", time(3, 30)),
        ("4AM", time(4)),
        ("12:05 a.m.", time(0, 5)),
        ("11:15\u202fPM", time(23, 15)),
    ],
)
def test_a_time_is_read_as_people_type_it(typed, meant):
    assert time_of_day(typed) == meant


@given(st.times())
def test_every_time_of_day_reads_back(at):
    assert time_of_day(f"{at:%H:%M}") == time_of_day(f"{at:%I:%M %p}") == time(at.hour, at.minute)


@given(st.text("0123456789:. apm", max_size=8))
def test_other_text_is_a_time_or_is_refused(text):
    with suppress(ValueError):
        assert isinstance(time_of_day(text), time)


@pytest.mark.parametrize("typed", ['"25:00"', '"13pm"', '"night"', "3.3"])
def test_a_bad_time_is_named_with_its_file(home, configure, typed):
    configure(f"[night]\ntime = {typed}\n")
    with pytest.raises(MusterError, match=r"config.toml:\d: time is"):
        night_settings(home)


def test_a_misspelt_key_gets_a_suggestion(home, configure):
    configure('[backup]\nremot = "x"\n')
    with pytest.raises(MusterError, match="Did you mean remote"):
        backup_settings(home)
