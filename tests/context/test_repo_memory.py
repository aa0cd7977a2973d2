import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.context.repo_memory import entries


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "# Title\n\n- one\n  more\n* two\n\nA paragraph\nof two lines.",
            ["- one\n  more", "* two", "A paragraph\nof two lines."],
        ),
        ("---\ntags: x\n---\n<!-- how to\nuse this -->\n## Empty\n", []),
        ("## Tests\n- one\n- two", ["(Tests) one", "(Tests) two"]),
        (
            "## Keep Postgres\nIt works.\n### Why\nCheap.\n## Next\nYes.",
            ["## Keep Postgres\nIt works.\n### Why\nCheap.", "## Next\nYes."],
        ),
        (
            "### Flaky\n- **Cause**: ports\n- **Fix**: retry",
            ["### Flaky\n- **Cause**: ports\n- **Fix**: retry"],
        ),
        (
            "Run:\n\n```\n# not a heading\n\n- nor an item\n```\n- next",
            ["Run:\n```\n# not a heading\n- nor an item\n```", "- next"],
        ),
    ],
)
def test_a_file_is_split_into_entries_that_stand_alone(text, found):
    assert list(entries(text)) == found


@given(st.lists(st.sampled_from(["", "# T", "## H", "### S", "```", "- W", "  W", "W", "1. W"])))
def test_every_line_of_prose_is_in_exactly_one_entry(lines):
    assert "".join(entries("\n".join(lines))).count("W") == "".join(lines).count("W")
