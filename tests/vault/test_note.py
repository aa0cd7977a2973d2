from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.document import Document
from muster.vault.note import NOW, Note, read_note
from muster.vault.note_brief import brief_of
from muster.vault.now_block import now_date
from muster.vault.settings import HouseRules
from support.vaults import make_vault, managed

CLEAN = managed(now=["Café opens (as of 2026-12-20)"], never_drift=["Cents."])
SAVED = {
    "bom": b"\xef\xbb\xbf" + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "lower case": CLEAN.replace("## Now", "## now").replace("Never drift", "never-drift"),
    "decorated": CLEAN.replace("## Now", "##  🔥 **NOW**:  "),
    "capitals": CLEAN.replace("status: active", "Status: Active").replace("project", "Project"),
    "quoted": CLEAN.replace("active", '"active"  # or parked'),
    "list": CLEAN.replace("status: active", "status:\n  - active"),
    "templated": CLEAN.replace("status:", "created: {{date}}\nstatus:"),
    "stars": CLEAN.replace("- Caf", "* Caf"),
    "fenced example": CLEAN.replace("## Now", "```\n## Now\n- no\n```\n## Now"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_note_reads_the_same_however_it_was_saved(home, saved):
    note = read_note(make_vault(home, {"a.md": saved}), "a.md")
    assert (note.type, note.status, note.title) == ("project", "active", "Billing API")
    assert [line.text for line in note.section_lines(NOW)] == ["Café opens (as of 2026-12-20)"]
    assert now_date(note) == date(2026, 12, 20)


def test_a_heading_that_only_starts_with_now_is_not_the_block(home):
    vault = make_vault(home, {"a.md": "## Now playing\n- jazz\n"})
    assert read_note(vault, "a.md").section(NOW) is None


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "---\nname: a\ndescription: b\ntype: project\n---\nText\n"},
        {"a.md": "---\ntype: project\n---\nText\n", "MEMORY.md": "- [a](a.md)"},
        {"Templates/a.md": managed()},
        {"a.history.md": managed()},
    ],
)
def test_agent_memory_templates_and_history_are_not_managed(home, files):
    assert read_note(make_vault(home, files), next(iter(files))).type == ""


PIECES = st.sampled_from(
    [
        *[
            "---\n",
            "type: hub\n",
            "status:\n",
            "aliases: [",
            "? [a]: b\n",
            "*a",
            "!!x ",
            "{{",
            "]]",
        ],
        *[
            "[[",
            "](",
            "## Now\n",
            "## Decisions\n",
            "- ",
            "as of ",
            "2026-02-31",
            "`",
            "<!--",
            "%%",
        ],
        *["\n", "\t", "a", "é", "^", "#", "<!-- muster:children -->\n", "&a ", "parent: "],
    ]
)


@given(st.lists(PIECES, max_size=14), st.lists(PIECES, max_size=14))
def test_any_text_can_be_read_and_every_finding_has_a_line(home, top, body):
    text = "---\ntype: task\n" + "".join(top) + "\n---\n" + "".join(body)
    note = Note("a.md", Document.of(home.user / "a.md", text.encode()))
    contents = brief_of(note, "", HouseRules()).contents
    assert all(1 <= x.line <= len(note.lines) for x in [*contents.findings, *contents.links])
