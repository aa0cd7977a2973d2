from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from muster.vault.markdown import LineRole, scan

STARTS = ["", "", "", "- ", "  ", "    ", "> ", "1. ", "2. ", "  - ", "\t", "> - ", "- > "]
ENDS = [
    "",
    "word",
    "word",
    "# word",
    "## word ##",
    "```",
    "````",
    "~~~",
    "```sh",
    "``` a `b`",
    "***",
    "===",
    "2026-01-01 word",
]
LINES = st.lists(st.builds(str.__add__, st.sampled_from(STARTS), st.sampled_from(ENDS)), max_size=9)
PARSER = MarkdownIt().disable("inline")


@given(LINES)
@settings(max_examples=400)
def test_code_and_headings_are_where_markdown_it_finds_them(lines):
    code, headings = set(), []
    for token in PARSER.parse("\n".join(lines) + "\n"):
        if token.type in ("fence", "code_block"):
            code.update(range(*token.map))
        elif token.type == "heading_open":
            # Of a heading of several lines, the scanner names the one above the underline.
            last = token.map[1] - (token.markup[0] != "#")
            headings.append((last, int(token.tag[1])))
    roles, found = scan(lines)
    worded = [n for n, line in enumerate(lines) if "word" in line]
    assert [n for n in worded if roles[n] is LineRole.CODE] == [n for n in worded if n in code]
    assert [(h.line, h.level) for h in found] == headings


def test_an_underlined_line_is_a_heading():
    _, headings = scan(["Title", "=====", "", "Now", "---", "- a fact"])
    assert [(h.line, h.level, h.text) for h in headings] == [(1, 1, "Title"), (4, 2, "Now")]


def test_a_comment_hides_the_headings_in_it():
    roles, headings = scan(["<!--", "## Now", "-->", "text"])
    assert roles == [LineRole.COMMENT] * 3 + [LineRole.PROSE]
    assert headings == []


def test_nesting_past_the_limit_is_read_as_text():
    assert scan([">" * 50_000 + " # deep"]) == ([LineRole.PROSE], [])
