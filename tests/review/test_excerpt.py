import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.detect.hit import Hit
from muster.review.excerpt import excerpt


def shown(text, *matches, room=80, markdown=True):
    hits = [Hit("claim", "prose", text.index(m), text.index(m) + len(m), "", 1) for m in matches]
    line = excerpt(text, hits, room, markdown=markdown)
    return line.text, [line.text[start:end] for start, end in line.marks]


@given(
    st.text("ab .*#-`[]()\r\n", max_size=400),
    st.text("XY", min_size=1, max_size=20),
    st.text("ab .*#-`[]()\r\n", max_size=400),
    st.booleans(),
)
def test_an_excerpt_always_shows_and_marks_the_match(before, match, after, markdown):
    text, marked = shown(f"{before} {match} {after}", match, markdown=markdown)
    assert marked == [match]
    assert len(text) <= 90
    assert "\n" not in text


@pytest.mark.parametrize(
    ("prose", "text"),
    [
        ("## Summary\n\n- **Tests:** pass\n- Lint: clean", "Summary · Tests: pass · Lint: clean"),
        ("Tests pass:\r\n```sh\r\nmake\r\n```\r\n", "Tests pass: make"),
        ("Tests pass in [the app](/work/app.py:3).", "Tests pass in the app."),
        ("Tests pass for src/**/*.py and docs/**", "Tests pass for src/**/*.py and docs/**"),
    ],
)
def test_markdown_reads_as_a_paragraph(prose, text):
    assert shown(prose, "pass") == (text, ["pass"])


def test_a_late_match_is_shown_from_the_start_of_a_sentence():
    prose = "I read the code. " * 20 + "Now all tests pass. " + "More follows. " * 20
    text, _ = shown(prose, "tests pass")
    assert text.startswith("… I read the code. Now all tests pass.")
    assert text.endswith(" …")


def test_matches_far_apart_are_both_shown_and_overlapping_ones_are_one():
    prose = "Pushed to main. " + "word " * 100 + "All tests pass."
    assert shown(prose, "Pushed", "All tests", "tests pass")[1] == ["Pushed", "All tests pass"]
