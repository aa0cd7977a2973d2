from hypothesis import given
from hypothesis import strategies as st

from muster.detect.words.sentences import fold, own_words, sentences


def own(text):
    return [one.text for one in sentences(text, long_quote=12) if not one.pasted]


def test_markdown_marks_and_list_markers_are_not_words():
    assert own("## Result\n1. **Done.** Next\n- `a.py` too") == [
        "result",
        "done.",
        "next",
        "a.py  too",
    ]


def test_a_fence_that_never_closes_hides_nothing():
    assert own("```py\nx = 1\nFixed it\n```sh\nls\n```") == ["py", "x = 1", "fixed it"]


def test_a_list_knows_the_line_that_introduces_it():
    found = sentences("Plan:\n- one\n\nAfter that", long_quote=12)
    assert [one.lead for one in found] == ["", "plan:", ""]


def test_a_heading_does_not_reach_past_its_list():
    found = sentences("## Plan\nIn order\n- one\n\nAfter that", long_quote=12)
    assert [one.lead for one in found] == ["", "plan", "plan", ""]


@given(st.text())
def test_folding_and_blanking_keep_every_offset(text):
    assert len(fold(text)) == len(text)
    assert len(own_words(text)) in (len(text), 0)


@given(st.text(alphabet="ab .!\n-:#1。", max_size=60))
def test_a_sentence_stands_where_it_says(text):
    for one in sentences(text, long_quote=12):
        assert text[one.start :].startswith(one.text)
