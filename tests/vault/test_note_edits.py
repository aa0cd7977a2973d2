from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.change import FileMovedOn, apply_all
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.vault import note_edits
from muster.vault.note import LOG, Note, read_note
from support.vaults import make_vault, managed

DAY = date(2026, 12, 21)


def opened(home, text):
    vault = make_vault(home, {"a.md": text})
    return vault, read_note(vault, "a.md")


def test_a_fact_goes_at_the_end_of_the_log_in_the_notes_own_style(home):
    _, note = opened(home, b"\xef\xbb\xbf## log\r\n* 2026-01-01: old\r\n\r\n## Links\r\ncaf\xe9")
    assert note_edits.log_facts(note, [("new", DAY)]).after == (
        b"\xef\xbb\xbf## log\r\n* 2026-01-01: old\r\n* 2026-12-21: new\r\n\r\n## Links\r\ncaf\xe9"
    )


def test_a_fact_is_refused_where_an_open_fence_would_swallow_it(home):
    _, note = opened(home, "# A\n```\ncode")
    with pytest.raises(MusterError, match="would not be read"):
        note_edits.log_facts(note, [("new", DAY)])


@given(st.lists(st.sampled_from(["## Log", "## Now", "- a", "", "text", "### B", "Log", "---"])))
def test_logging_adds_lines_and_changes_none(home, lines):
    note = Note("a.md", Document.of(home.user / "a.md", "\n".join(["# T", *lines]).encode()))
    after = Note(
        "a.md", Document.of(home.user / "a.md", note_edits.log_facts(note, [("x", DAY)]).after)
    )
    assert after.section_lines(LOG)[-1].fact == "x"
    remaining = iter(after.lines)
    assert all(line in remaining for line in note.lines)


def test_a_replaced_now_line_goes_verbatim_to_the_history_file(home):
    vault, note = opened(home, managed(now=["Port 80 (as of 2026-11-01)", "Other"]))
    apply_all(note_edits.replace_now_line(vault, note, 7, "Port 8443", DAY))
    assert read_note(vault, "a.md").document.text == managed(
        now=["Port 8443 (as of 2026-12-21)", "Other"]
    )
    assert "\n- Port 80 (as of 2026-11-01)\n" in (vault.root / "a.history.md").read_text()


def test_only_a_now_line_can_be_replaced(home):
    vault, note = opened(home, managed(never_drift=["Cents."]))
    with pytest.raises(MusterError, match="not a line of the Now block"):
        note_edits.replace_now_line(vault, note, 9, "Floats.", DAY)


def test_rewriting_dates_what_changed_and_keeps_the_rest(home):
    old = ["Kept (as of 2026-10-01)", "Port 80 (as of 2026-10-01)"]
    vault, note = opened(home, managed(now=old, log=["2026-01-01: x"]))
    text = "- Kept (as of 2026-10-01)\n- Port 81 (as of 2026-10-01)\nNew\n- Told (as of 1 Dec 2026)"
    apply_all(note_edits.rewrite_now(vault, note, text, DAY))
    new = [
        old[0],
        "Port 81 (as of 2026-12-21)",
        "New (as of 2026-12-21)",
        "Told (as of 1 Dec 2026)",
    ]
    assert (vault.root / "a.md").read_text() == managed(now=new, log=["2026-01-01: x"])
    assert (vault.root / "a.history.md").read_text().endswith(f"2026-12-21\n- {old[1]}\n")


def test_a_first_now_block_goes_under_the_opening_paragraph(home):
    vault, note = opened(home, "# A\nIntro.\n\n## Links\n")
    (change,) = note_edits.rewrite_now(vault, note, "Live", DAY)
    assert change.after == b"# A\nIntro.\n\n## Now\n- Live (as of 2026-12-21)\n\n## Links\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n", "empty"), ("x\n" * 16, "holds 15"), ("x (as of 03/04/2026)", "ambiguous")],
)
def test_a_rewrite_that_would_break_the_block_is_refused(home, text, cause):
    with pytest.raises(MusterError, match=cause):
        note_edits.rewrite_now(*opened(home, managed()), text, DAY)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Status: Active  # active or parked", "Status: parked  # active or parked"),
        ('status: "active"', 'status: "parked"'),
        ("status:\n  - active", "status:\n  - parked"),
        ("status:", "status: parked"),
        ("made: {{date}}", "made: {{date}}\nstatus: parked"),
    ],
)
def test_parking_touches_only_the_value(home, before, after):
    _, note = opened(home, f"---\n{before}\n---\n")
    assert note_edits.set_status(note, "parked").after.decode() == f"---\n{after}\n---\n"


def test_frontmatter_that_does_not_parse_is_not_written_to(home):
    with pytest.raises(MusterError, match=r"a\.md:2"):
        note_edits.set_status(opened(home, "---\ntitle: a: b\n---\n")[1], "parked")


def test_an_edit_is_refused_when_the_file_changed_since_it_was_read(home):
    vault, note = opened(home, managed())
    (vault.root / "a.md").write_text("mine")
    with pytest.raises(FileMovedOn):
        note_edits.confirm_now(note, DAY).apply()
    assert (vault.root / "a.md").read_text() == "mine"
