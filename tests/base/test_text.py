import sqlite3
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from muster.base import words
from muster.base.blocks import block_body, with_block, without_block
from muster.base.errors import MusterError
from muster.base.folders import folders
from muster.base.text import markdown_text, one_line, printable

FILE = Path("AGENTS.md")


@given(st.text(st.characters(max_codepoint=0x2070)))
def test_printable_text_holds_no_control_but_tab_and_newline(text):
    codes = {ord(character) for character in printable(text)} - {9, 10}
    assert not [code for code in codes if code < 32 or 0x7F <= code < 0xA0 or code == 0x202E]


@given(st.text("a []()<>!*_`|#&;~\\:/"))
def test_markdown_shows_escaped_text_as_written(text):
    [inline] = MarkdownIt().enable("strikethrough").parseInline(markdown_text(text))
    assert {token.type for token in inline.children} <= {"text"}
    assert "".join(token.content for token in inline.children) == one_line(text)


@given(st.text())
def test_any_typed_text_is_a_valid_search_that_finds_itself(text):
    db = sqlite3.connect(":memory:")
    db.execute(f"CREATE VIRTUAL TABLE t USING fts5(x, tokenize='{words.FTS_TOKENIZER}')")
    db.execute("INSERT INTO t VALUES (?)", [words.fts_text("don't git-stash 部署失败 AND")])
    query = "SELECT count(*) FROM t WHERE t MATCH ?"
    assert db.execute(query, [words.fts_all(f"absent {text}")]).fetchone() == (0,)
    assert db.execute(query, [words.fts_all("失败 AND don't git-sta", prefix=True)]).fetchone() == (
        1,
    )


def test_forms_of_a_word_overlap():
    assert words.overlap("the migrations stopped", "we stop when migrating") == 1
    assert words.overlap("部署失败", "这次部署成功") == pytest.approx(1 / 3)


@given(st.lists(st.text("ab# ", max_size=4)).map(lambda lines: "".join(f"{x}\n" for x in lines)))
def test_a_block_is_rewritten_in_place_and_leaves_no_trace(text):
    twice = with_block(with_block(text, "rules", "old", FILE), "rules", "new", FILE)
    assert block_body(twice, "rules", FILE) == "new"
    assert without_block(twice, "rules", FILE) == text


def test_half_a_block_is_refused_with_its_line():
    with pytest.raises(MusterError, match=r"AGENTS\.md:2"):
        with_block("mine\n<!-- muster:rules -->\nmine too\n", "rules", "new", FILE)


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_settings_and_data_never_share_a_folder(home, platform):
    found = [Path(folder) for folder in folders(home.env, platform)]
    assert all(folder.is_relative_to(home.user) for folder in found)
    assert not [(a, b) for a in found for b in found if a is not b and a.is_relative_to(b)]
