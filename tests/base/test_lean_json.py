import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base import lean_json

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text()
VALUES = st.recursive(SCALARS, lambda v: st.lists(v) | st.dictionaries(st.text(), v), max_leaves=8)


@given(VALUES)
def test_it_reads_and_writes_what_json_does(value):
    assert lean_json.loads(f" {json.dumps(value, indent=1)}\n") == value
    assert lean_json.dumps(value) == json.dumps(value, separators=(",", ":"))


@pytest.mark.parametrize("text", ["", "{", '{"a": 1} x', '{"a": }', "nope"])
def test_broken_text_is_a_value_error(text):
    with pytest.raises(ValueError, match="line 1"):
        lean_json.loads(text)
