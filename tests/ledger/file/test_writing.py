from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.ledger.entry import EntryState, LedgerEntry, Lesson, plain
from muster.ledger.file.parsing import parse, read_ledger_file
from muster.ledger.file.writing import edit
from support.ledgers import MIGRATION, MONEY, ledger_text


def read(raw):
    return parse(Document.of(Path("Atlas.md"), raw))


def test_a_new_file_has_the_canonical_shape():
    entry = LedgerEntry("L1", EntryState.CLAUSE, MONEY, 3, "high", "P2 Final Audit")
    assert edit(read(None), put=[entry]).after.decode() == (
        "# Atlas Ledger\n\n## Confirmed Clauses\n"
        "- [L1] (seen 3x, severity: high)\n"
        "  WHEN:    code calculates amounts of money\n"
        "  DON'T:   use floating point\n"
        "  INSTEAD: use integer cents\n"
        "  Source:  P2 Final Audit\n"
        "\n## Provisional Observations\n"
    )


def test_a_retired_entry_leaves_the_section_that_agents_read():
    file = read(ledger_text(MIGRATION, MONEY).encode())
    text = edit(file, put=[replace(file.entries[0], state=EntryState.RETIRED)]).after.decode()
    live, _, retired = text.partition("## Retired Clauses\n")
    assert "[L1]" not in live
    assert retired.startswith("- [L1] (seen 1x, RETIRED)\n")


def test_what_the_format_does_not_define_survives_a_rewrite():
    text = "### L1 — Fuso\n- **WHEN:** a\n- **DON'T:** b\n- **INSTEAD:** c\n- **Owner:** ana\n"
    file = read(text.encode())
    after = read(edit(file, put=[replace(file.entries[0], seen=2)]).after)
    assert after.entries[0].notes == (("Title", "Fuso"), ("Owner", "ana"))


def test_a_first_entry_takes_the_place_of_a_placeholder():
    file = read(b"## Confirmed Clauses\n\n_(vazio)_\n")
    assert b"vazio" not in edit(file, put=[LedgerEntry("L1", EntryState.CLAUSE, MONEY)]).after


@pytest.mark.parametrize("text", ["# Maps\n", ledger_text(MONEY, MONEY).replace("L2", "L1")])
def test_an_unrelated_or_ambiguous_file_is_never_written(text):
    with pytest.raises(MusterError, match=r"Atlas\.md:\d"):
        edit(read(text.encode()), put=[LedgerEntry("L5", EntryState.CLAUSE, MONEY)])


def test_a_link_that_came_with_a_clone_cannot_create_a_file_elsewhere(tmp_path):
    (tmp_path / "Atlas.md").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(MusterError, match="link to nothing"):
        edit(
            read_ledger_file(tmp_path / "Atlas.md"),
            put=[LedgerEntry("L1", EntryState.CLAUSE, MONEY)],
        )


SHAPES = [
    "- [{id}] (seen 1x)\n  WHEN:    same\n  DON'T:   same\n  INSTEAD: same\n",
    "* [{id}]（seen 2x，severity: medium）\n  when: 定时任务  \n"
    "  DON’T:\tb\n  INSTEAD: c,\n     d\n\n",
    "### {id} — título\n\n- **WHEN:** a\n- **DON'T:** b\n- **INSTEAD:** c\n  - d\n\n---\n\n",
]
texts = st.text(min_size=1, max_size=20).map(plain).filter(bool)


@given(
    shapes=st.lists(
        st.tuples(st.sampled_from(SHAPES), st.sampled_from(["\n", "\r\n"])), max_size=5
    ),
    encoding=st.sampled_from(["utf-8", "utf-16-le"]),
    ending=st.sampled_from(["", "## Provisional Observations", "## Notes\nFree text.\n"]),
    number=st.integers(1, 6),
    state=st.sampled_from([EntryState.CLAUSE, EntryState.OBSERVATION, EntryState.RETIRED, None]),
    lesson=st.builds(Lesson, texts, texts, texts),
)
def test_untouched_entries_keep_their_bytes(shapes, encoding, ending, number, state, lesson):
    blocks = {
        f"L{n}": shape.format(id=f"L{n}").replace("\n", end)
        for n, (shape, end) in enumerate(shapes, start=1)
    }
    head = "\ufeff# Atlas Ledger\n<!-- ours -->\n## Confirmed Clauses\n"
    before = read((head + "".join(blocks.values()) + ending).encode(encoding))
    touched = f"L{number}"
    put = [LedgerEntry(touched, state, lesson)] if state else []
    raw = edit(before, put=put, remove=[touched] if touched in blocks and not put else []).after
    after = read(raw)

    assert raw.startswith(head.encode(encoding))
    for entry_id, block in blocks.items():
        own = block.partition("---")[0].rstrip("\r\n") + ("\r\n" if "\r" in block else "\n")
        assert entry_id == touched or own.encode(encoding) in raw
    others = [entry for entry in before.entries if entry.id != touched]
    assert ({*after.entries}, after.problems) == ({*others, *put}, ())
