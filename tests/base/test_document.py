import codecs
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.change import Change, FileMovedOn, apply_all
from muster.base.document import Document
from muster.base.errors import MusterError

TEXT = "# Café\n- one\n- two\n"
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_file_reads_clean_and_is_written_back_as_it_was_saved(tmp_path, save):
    path = tmp_path / "note.md"
    path.write_bytes(save(TEXT))
    document = Document.read(path)
    assert document.text == TEXT
    document.edited(TEXT + "- thé\n").apply()
    assert path.read_bytes() == save(TEXT + "- thé\n")


@given(st.lists(st.tuples(st.text("ab é", max_size=3), st.sampled_from(["\n", "\r\n"]))), st.data())
def test_an_inserted_line_leaves_every_other_byte(tmp_path, lines, data):
    raw = "".join(text + end for text, end in lines).encode()
    document = Document.of(tmp_path / "note.md", raw)
    texts = document.text.split("\n")
    texts.insert(data.draw(st.integers(0, len(lines))), "NEW")
    after = document.edited("\n".join(texts)).after
    assert after.replace(b"NEW\r\n", b"").replace(b"NEW\n", b"") == raw


def test_a_legacy_encoding_is_never_silently_mixed(tmp_path):
    document = Document.of(tmp_path / "note.md", TEXT.encode("cp1252"))
    with pytest.raises(MusterError, match="Save the file as UTF-8"):
        document.edited(TEXT + "日本\n")


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "big").write_text("x" * 11)
    with pytest.raises(MusterError, match="over the limit of 10"):
        Document.read(tmp_path / "big", limit=10)


def test_a_file_that_moved_on_is_not_overwritten(tmp_path):
    path = tmp_path / "note.md"
    change = Document.read(path).edited("mine\n")
    path.write_text("theirs\n")
    with pytest.raises(FileMovedOn):
        change.apply()
    assert path.read_text() == "theirs\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and POSIX permissions")
def test_an_edit_keeps_a_symlink_and_permissions(tmp_path):
    real, link = tmp_path / "AGENTS.md", tmp_path / "CLAUDE.md"
    real.write_text("old\n")
    real.chmod(0o640)
    link.symlink_to(real)
    Document.read(link).edited("new\n").apply()
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new\n",
        0o640,
    )


def test_several_changes_apply_together_or_not_at_all(tmp_path):
    with pytest.raises(FileMovedOn):
        apply_all([Change(tmp_path / "a", None, b"a"), Change(tmp_path / "b", b"gone", b"b")])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("before", "after", "later", "restored"),
    [
        (b"a\nb\nc\n", b"a\nB\nc\n", b"a\nB\nc\nd\n", b"a\nb\nc\nd\n"),
        (b"a\nb\n", b"a\n", b"a\nnew\n", b"a\nb\nnew\n"),
        (b"a\n", b"a\nb\n", b"a\nb\nnew\n", b"a\nnew\n"),
    ],
)
def test_reversing_keeps_later_edits_to_other_lines(tmp_path, before, after, later, restored):
    path = tmp_path / "note.md"
    path.write_bytes(later)
    assert Change(path, before, after).reverse().after == restored
