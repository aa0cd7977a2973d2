import json

from hypothesis import given
from hypothesis import strategies as st

from muster.base.json_text import appended, removed, replaced

WORDS = st.text(alphabet='a"\\{}[],: \né', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda v: st.lists(v, max_size=3) | st.dictionaries(WORDS, v, max_size=3),
    max_leaves=6,
)
LAYOUTS = st.sampled_from([{}, {"indent": 4}, {"indent": "\t"}, {"separators": (",", ":")}])


@given(st.dictionaries(WORDS, VALUES, max_size=3), st.lists(VALUES, max_size=2), VALUES, LAYOUTS)
def test_what_was_added_can_be_removed_to_the_character(others, items, value, layout):
    data = {"list": items, **others}
    text = json.dumps(data, **layout)

    longer = appended(text, ("list",), value)
    assert json.loads(longer) == data | {"list": [*items, value]}
    assert removed(longer, ("list", len(items))) == text
    wider = appended(text, (), value, "new")
    assert json.loads(wider) == data | {"new": value}
    assert removed(wider, ("new",)) == text
    assert json.loads(removed(text, ("list",))) == others
    assert json.loads(replaced(text, ("list",), value)) == data | {"list": value}


def test_of_two_equal_keys_the_one_that_counts_is_edited():
    assert replaced('{"a": 1, "a": 2}', ("a",), 3) == '{"a": 1, "a": 3}'
