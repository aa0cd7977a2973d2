import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.context.sources import Sources
from muster.vault.linting import lint
from muster.vault.triggers import dead_targets, parse_triggers
from support.hooks import write
from support.vaults import make_vault

TWO_TABLES = """\
## Loading

| Keywords / signal | Suggested mode | Files to load |
|---|---|---|
| invoice, billing run | research | `projects/billing.md`, `decisions/` |
| newsletter | writing | — |

## Writing

| Signal detected | Action | Confirmation |
|---|---|---|
| A deadline moves | Propose an edit to `projects/plan.md` | Ask first |
"""


def test_the_public_two_table_form_gives_only_what_to_read():
    [trigger] = parse_triggers(TWO_TABLES)
    assert (trigger.line, trigger.keywords) == (5, ("invoice", "billing run"))
    assert trigger.targets == ("projects/billing.md", "decisions/")


@pytest.mark.parametrize(
    "row",
    [
        "| VAT, path: db/**, command: git push | `docs/a b.md` |",
        "**VAT**; `db/**`; Run: `git push` | see [the guide](docs/a%20b.md#top)",
        "- **VAT, path: db/**, command: git push:** `docs/a b.md`",
        "* VAT; path: db/**; command: git push: [[docs/a b]]",
        "- VAT，Path : db/**，command: git push → [[docs/a b|guide]]",
        '1. "VAT", path: db/**, command: git push -> `.\\docs\\a b.md` and https://example.com/a.md',
    ],
)
def test_a_row_reads_the_same_however_it_is_typed(row):
    [t] = parse_triggers(row)
    assert (t.keywords, t.paths, t.commands) == (("VAT",), ("db/**",), ("git push",))
    assert t.targets == ("docs/a b.md",)


def test_examples_comments_and_placeholders_are_no_triggers():
    text = "```\n- a -> a.md\n```\n<!--\n- b -> b.md\n-->\n- c -> `x/[name].md`, e.g.\n- d -> d.md"
    assert [(t.line, t.targets) for t in parse_triggers(text)] == [(8, ("d.md",))]


def test_a_sentence_with_a_colon_is_prose_and_a_lone_word_is_a_file():
    text = "- Note: see README.md first\n- Owner: me\n- make -> Makefile\n| later | TBD |"
    assert [t.targets for t in parse_triggers(text)] == [("Makefile",)]


def test_lint_names_dead_and_outside_targets_with_their_lines(home, muster):
    write(home.user / "vault" / "here.md", "A note.")
    write(home.user / "private.md", "")
    file = write(
        home.user / "vault" / "triggers.md", "- a -> here.md, gone.md\n- b -> ../private.md"
    )

    assert [(d.line, d.target) for d in dead_targets(file)] == [
        (1, "gone.md"),
        (2, "../private.md"),
    ]
    findings = muster("lint", "--vault", file.parent, "--json").json["findings"]
    assert [(f["file"], f["line"]) for f in findings] == [("triggers.md", 1), ("triggers.md", 2)]


@given(st.text(alphabet="a.md/|-> `[]()\n,:*#\\\0%", max_size=60))
def test_any_text_gives_triggers_with_real_lines_and_targets(text):
    for trigger in parse_triggers(f"- a -> {text}"):
        assert 1 <= trigger.line <= text.count("\n") + 1
        assert all(trigger.targets)


@pytest.mark.parametrize(
    "row",
    [
        "invoice, VAT -> docs/billing.md",
        "invoice, VAT: `docs/billing.md`",
        "**invoice, VAT** → docs/billing.md",
        "**invoice**, **VAT**: docs/billing.md",
        "**invoice, VAT:** docs/billing.md",
        "- **invoice, VAT -> docs/billing.md**",
        "- invoice, VAT -> **docs/billing.md**",
    ],
)
def test_a_row_needs_no_bullet_and_may_be_bold(row):
    (trigger,) = parse_triggers(f"See: README.md\nA row is keywords -> documents\n\n{row}\n")
    assert (trigger.keywords, trigger.targets) == (("invoice", "VAT"), ("docs/billing.md",))


def test_triggers_are_read_from_a_memory_folder_and_reported_elsewhere(home, muster):
    row = "- invoice -> billing.md\n"
    files = {"memory/triggers.md": row, "memory/billing.md": "x", "misc/triggers.md": row}
    vault = make_vault(home, files, configured=True)
    assert [(found.file, found.rule) for found in lint(vault)] == [
        ("misc/triggers.md", "dead-trigger")
    ]
    (piece,) = Sources(home, home.user).triggered("send the invoice")
    assert piece.text.endswith("memory/billing.md")
