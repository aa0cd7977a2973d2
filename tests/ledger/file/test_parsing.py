from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.ledger.entry import EntryState, Lesson
from muster.ledger.file.parsing import MAX_BYTES, parse, read_ledger_file
from support.ledgers import MIGRATION, MONEY, ledger_text

CLEAN = ledger_text(MIGRATION, MONEY)
HEADINGS = """# Lições

> Uma introdução.

## Confirmed Clauses

### L1 — Datas nos relatórios

- **WHEN:** um relatório agrupa por dia
- **DON'T:** usar a hora local
- **INSTEAD:** converter antes. Lembrar:
  - o banco guarda UTC
- **seen:** 3
- **severity:** high
- **Source:** revisão em C:\\dados

---

### [L7] Outra
- WHEN: a
- DON'T: b
- INSTEAD: c

## Provisional Observations

_(vazio)_
"""


def read(text):
    return parse(Document.of(Path("Atlas.md"), text.encode() if isinstance(text, str) else text))


def test_the_heading_dialect_is_read_with_its_nested_bullets():
    file = read(HEADINGS)
    first = file.entries[0]
    assert [entry.id for entry in file.entries] == ["L1", "L7"]
    assert first.lesson.instead == "converter antes. Lembrar: - o banco guarda UTC"
    assert (first.seen, first.severity, first.source) == (3, "high", "revisão em C:\\dados")
    assert file.problems == ()


def test_a_wrapped_value_is_one_value_whatever_its_next_line_starts_with():
    text = CLEAN.replace(
        "on top of it\n", "on top,\n           when: in doubt see\n           [L2] RETIRED\n"
    )
    first = read(text).entries[0]
    assert first.lesson.instead == "add a new migration on top, when: in doubt see [L2] RETIRED"
    assert first.state is EntryState.CLAUSE


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n"),
        "\ufeff" + CLEAN,
        CLEAN.encode("utf-16"),
        CLEAN.replace("DON'T", "DON’T").encode("cp1252"),
        CLEAN.replace(":", "：").replace("(", "（").replace(")", "）"),
        CLEAN.lower(),
        CLEAN.replace("WHEN", "\x1b[1mWHEN\x1b[0m"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("\n  ", "\n"),
        CLEAN.replace("- [", "* [").replace("DON'T", "Do not"),
        CLEAN.replace("[L1]", "**[L1]**").replace("WHEN:", "**WHEN**:"),
        CLEAN.replace("[L1]", "\\[L1\\]"),
        CLEAN.replace("[L1]", "L1"),
    ],
    ids=range(15),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved):
    assert (read(saved).entries, read(saved).problems) == (read(CLEAN).entries, ())


@pytest.mark.parametrize(
    ("header", "state", "stale"),
    [
        ("(seen 2x, RETIRED)", EntryState.RETIRED, False),
        ("(seen 2x) RETIRED", EntryState.RETIRED, False),
        ("(seen 2x)\n  已退休", EntryState.RETIRED, False),
        ("(seen 2x, severity: medium, review: stale)", EntryState.CLAUSE, True),
        ("(seen 2x)\n  待复核：可能失效", EntryState.CLAUSE, True),
        ("(seen 2x) Retired servers", EntryState.CLAUSE, False),
    ],
)
def test_flags_count_on_the_entry_line_or_a_line_of_their_own(header, state, stale):
    entry = read(CLEAN.replace("(seen 1x)", header, 1)).entries[0]
    assert (entry.state, entry.stale, entry.seen, entry.lesson) == (state, stale, 2, MIGRATION)


def test_an_entry_that_does_not_parse_is_named_with_its_line_and_the_rest_are_read():
    file = read(CLEAN.replace("  INSTEAD: add a new migration on top of it\n", ""))
    assert [(p.line, p.message) for p in file.problems] == [(4, "L1 has no INSTEAD line")]
    assert [entry.lesson for entry in file.entries] == [MONEY]


@pytest.mark.parametrize("header", ["- [X2] (seen 1x)", "- (seen 1x)", "### Money"])
def test_an_entry_without_an_id_is_one_problem_and_spoils_no_other(header):
    file = read(CLEAN.replace("- [L2] (seen 1x)", header))
    assert len(file.problems) == 1
    assert file.problems[0].line in (8, 9)
    assert [entry.lesson for entry in file.entries] == [MIGRATION]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (CLEAN.replace("[L2]", "[L1]"), 8),
        (CLEAN.replace("- [L2]", "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n- [L2]"), 8),
        (CLEAN.replace("- [L2]", "<!-- never closed\n- [L2]"), 8),
    ],
)
def test_duplicate_ids_and_conflicts_stop_writes(text, line):
    assert [(p.line, p.stops_writes) for p in read(text).problems] == [(line, True)]


def test_examples_in_comments_and_fences_are_not_entries():
    example = "- [L9] (seen 1x)\n  WHEN: a\n  DON'T: b\n  INSTEAD: c\n"
    file = read(f"<!--\n{example}-->\n```\n{example}```\n{CLEAN}")
    assert [entry.id for entry in file.entries] == ["L1", "L2"]


def test_a_file_that_only_shares_the_name_is_not_a_ledger():
    assert read("# Atlas\n\nMaps of the world.\n- [L1] cache\n").unrelated
    assert not read("").unrelated


def test_characters_that_the_person_could_not_see_never_reach_an_agent():
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    assert read(CLEAN.replace("cents", f"cents{hidden}\u202e")).entries[1].lesson == MONEY
    assert Lesson.typed("a\n- [L9]\x1b", "b", "c").when == "a - [L9]"


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "Atlas.md").write_bytes(b" " * (MAX_BYTES + 1))
    with pytest.raises(MusterError, match="over the limit"):
        read_ledger_file(tmp_path / "Atlas.md")


@given(st.lists(st.sampled_from((CLEAN + HEADINGS).split("\n")) | st.text(max_size=12)))
def test_any_jumble_of_lines_gives_entries_that_do_not_overlap(lines):
    file = read("\n".join(lines).encode(errors="replace"))
    taken = [line for span in file.spans.values() for line in span]
    assert len(taken) == len(set(taken))
    assert all(all(entry.lesson.fields.values()) for entry in file.entries)
    assert len(file.entries) + len(file.problems) >= len(file.spans)
