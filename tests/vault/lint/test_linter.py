import shutil

import pytest

from muster.base.git import git
from muster.vault.lint.linter import lint
from support.vaults import make_vault, managed, snapshot, write_files

DATED = "Live (as of 2026-12-20)"
MEMORY = "---\nname: a\ndescription: b\nmetadata:\n  type: project\n---\nText.\n"
FACT = "The staging server listens on port 8443"


def found(vault, files=None):
    return [(finding.file, finding.line, finding.rule) for finding in lint(vault, files)]


@pytest.mark.parametrize(
    ("text", "line", "rule"),
    [
        ("---\na: 1\ntitle: a: b\n---\n", 3, "frontmatter"),
        ("---\njust words\n---\n", 2, "frontmatter"),
        ("---\ntype: project\n# Never closed\n", 1, "frontmatter"),
        ("\n---\ntype: project\n---\n", 2, "frontmatter"),
        ("---\na: 1\n---\n---\nb: 2\n---\n", 4, "frontmatter"),
        (f"---\n{'- ' * 50_000}\n---\n", 1, "frontmatter"),
        ("---\na: 1\nmade: {{date}}\n---\n", 3, "placeholder"),
        (b"one\ncaf\xe9", 2, "encoding"),
        (managed(status=""), 1, "missing-field"),
        (managed(type=""), 1, "missing-field"),
        (managed(status="activ"), 3, "bad-field"),
        (managed(type="projcet"), 2, "bad-field"),
        (managed().replace("status:", "status: done\nstatus:"), 4, "bad-field"),
        (managed(now=[DATED] * 16), 22, "now-too-long"),
        (managed(never_drift=list("abcdefg")), 15, "now-too-long"),
        (managed(now=["word " * 41 + DATED]), 7, "row-too-long"),
        (managed(now=[DATED, "Ready (as of 03/04/2026)"]), 8, "bad-date"),
        (managed(now=[DATED, "Waiting for legal"]), 8, "undated"),
        (managed(decisions=["Keep Postgres"]), 9, "undated"),
        (managed(now=["Live (as of 2026-11-20)"]), 6, "now-stale"),
        (managed(now=["Live (as of 2027-12-20)"]), 6, "future-date"),
        (managed().replace("## Now", "## Background\n## Now"), 7, "now-order"),
        (managed(type="task") + "## Notes\n" + "word " * 600, 5, "task-dossier"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_each_fault_gives_its_one_finding(home, clock, text, line, rule):
    assert found(make_vault(home, {"a.md": text})) == [("a.md", line, rule)]


@pytest.mark.parametrize(
    "text",
    [
        managed(now=["Live (as of 2026-11-21)"] * 15, never_drift=list("abcdef")),
        managed(now=["Live (as of 2020-01-01)"], status="parked"),
        managed(now=(), type="person", status=""),
        "---\ntype: book\nstatus: reading\nday: 2026-02-30\n---\n## Now\n" + "- x\n" * 20,
        "",
    ],
)
def test_a_note_within_the_rules_gives_none(home, clock, text):
    assert found(make_vault(home, {"a.md": text})) == []


def test_an_active_note_without_a_now_block_is_missing_it_and_stale(home):
    vault = make_vault(home, {"a.md": managed(now=())})
    assert [rule for *_, rule in found(vault)] == ["now-missing", "now-stale"]


def test_rules_and_caps_are_set_for_each_vault(home, clock, muster):
    house = (
        'ignore = ["old"]\n[Caps]\nnow-lines = 1\n[rules]\nBroken_Link = "Error"\nundated = "off"'
    )
    notes = {"a.md": managed(now=[DATED, "Waiting for [[Gone]] and [[b]]"]), "Old/b.md": "[[Gone]]"}
    vault = make_vault(home, {"_muster.toml": house, **notes})
    findings = muster("lint", "--json", "--vault", vault.root, code=1).json["findings"]
    assert [(f["line"], f["rule"], f["severity"], f["target"]) for f in findings] == [
        (8, "broken-link", "error", "Gone"),
        (8, "now-too-long", "error", ""),
    ]


def test_a_misspelt_rule_gets_a_suggestion(home, muster):
    write_files(home.user / "v", {"_muster.toml": '[rules]\nbroken-links = "off"'})
    error = muster("lint", "--vault", "v", code=1).stderr
    assert "_muster.toml:2" in error
    assert "Did you mean broken-link?" in error


def test_language_is_checked_only_where_it_is_set(home):
    english = "This is the plan for the week, and it is not final.\n"
    portuguese = "Este é o plano da semana, e não está fechado para os clientes.\n"
    notes = {"pt/a.md": english, "pt/b.md": portuguese, "pt/c.md": "OK", "d.md": portuguese}
    vault = make_vault(home, {**notes, "_muster.toml": '[language]\npt = "pt"'})
    assert found(vault) == [("pt/a.md", 1, "language")]


def test_rules_may_still_name_one_that_is_retired(home):
    assert found(make_vault(home, {"_muster.toml": '[rules]\nrestated-fact = "off"\n'})) == []


def test_conflict_copies_are_flagged_and_nothing_else_is_said_of_them(home):
    copies = [
        "a (1).md",
        "a (Ann's conflicted copy 2026-01-01).md",
        "a (Conflicted copy mac 202601011430).md",
        "a.sync-conflict-20260101-120000-ABC.md",
    ]
    vault = make_vault(home, {"a.md": "", "part (2).md": "", **dict.fromkeys(copies, "[[Gone]]")})
    assert found(vault) == [(name, 1, "sync-conflict") for name in copies]


@pytest.mark.parametrize(("filler", "line"), [("-\n" * 250, 201), (("x" * 999 + "\n") * 30, 26)])
def test_a_claude_memory_folder_is_checked_as_claude_loads_it(home, filler, line):
    index = "- [A](a.md), [code](src/app.py)\n" + filler
    files = {"MEMORY.md": index, "a.md": MEMORY, "b.md": MEMORY, "dump.csv": ""}
    assert found(make_vault(home, files, folder=".claude/projects/shop/memory")) == [
        ("MEMORY.md", line, "memory-overflow"),
        ("b.md", 1, "memory-unlisted"),
        ("dump.csv", 1, "data-in-config"),
    ]


def test_data_is_flagged_only_inside_a_config_tree(home):
    files = dict.fromkeys([".claude/skills/a/rows.jsonl", ".claude/settings.json", "rows.csv"], "")
    assert found(make_vault(home, files)) == [(".claude/skills/a/rows.jsonl", 1, "data-in-config")]


def test_lint_of_given_files_leaves_the_others_out(home):
    vault = make_vault(home, {"a.md": "[[Gone]] [[b]]", "b.md": "[[Gone]]"})
    assert found(vault, ["a.md"]) == [("a.md", 1, "broken-link")]


def test_lint_and_search_change_no_byte_and_survive_any_cache(home, muster):
    vault = make_vault(home, {"a.md": managed(decisions=["2026-01-01: [[Gone]]"])})
    git(vault.root, "init")
    git(vault.root, "add", ".")
    before = snapshot(vault.root)

    def results():
        return [
            muster(*c, "--vault", vault.root).stdout for c in (["lint"], ["search", "cut-over"])
        ]

    first = results()
    for cached in vault.cache.iterdir():
        cached.write_bytes(b"damaged" * 100)
    assert results() == first
    shutil.rmtree(home.cache)
    home.cache.touch()  # so that nothing can be written there
    assert results() == first
    assert snapshot(vault.root) == before
