import pytest

from muster.base.change import apply_all
from muster.base.errors import MusterError
from muster.vault.banner import banner_change, banner_text, current_banner
from muster.vault.indexes import plan_indexes, rows_now, rows_on_disk
from muster.vault.lint.linter import lint
from muster.vault.scaffold import missing_files
from support.vaults import make_vault, managed, snapshot

NOTES = {
    "Work.md": "---\r\ntype: hub\r\n---\r\n# Work\r\nMy words.\r\n",
    "Money.md": managed("Money", (), type="area", status="", parent="[[Work]]"),
    "p/Billing.md": managed(parent='"[[Money]]"'),
    "p/Search.md": managed("Search", ["Reindexing (as of 2026-11-01)"]),
    "t/Fix.md": managed(
        "Fix", ["Merged (as of 2026-01-01)"], type="task", status="done", parent="Billing"
    ),
}


@pytest.fixture
def vault(home, clock):
    vault = make_vault(home, NOTES)
    apply_all(plan_indexes(vault).changes)
    return vault


def rows(vault, file):
    return [line for line in (vault.root / file).read_text().split("\n") if line.startswith("- ")]


def edit(vault, file, old, new):
    path = vault.root / file
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def index_findings(vault):
    return [f for f in lint(vault) if f.rule.startswith("index")]


def test_rows_come_from_frontmatter_and_the_first_now_line(vault):
    billing = "- [[p/Billing|Billing API]]: Cut-over is 14 January (as of 2026-12-20)"
    fix = "- [[t/Fix|Fix]] (done): Merged (as of 2026-01-01)"
    search = "- [[p/Search|Search]] (**stale**): Reindexing (as of 2026-11-01)"
    assert rows(vault, "_index/projects.md") == [billing, search, "- [[Money]]", "- [[Work]]"]
    assert rows(vault, "_index/tasks.md") == [fix]
    assert rows(vault, "_index/area-money.md") == ["- [[Money]]", billing, fix]
    assert rows(vault, "Work.md") == ["- [[Money]]"]
    assert (vault.root / "Work.md").read_bytes().startswith(NOTES["Work.md"].encode())
    assert set(rows_now(vault)) == set(rows_on_disk(vault))


def test_the_same_notes_give_the_same_bytes(home, vault):
    other = make_vault(home, dict(reversed(NOTES.items())), folder="other")
    apply_all(plan_indexes(other).changes)
    assert snapshot(other.root) == snapshot(vault.root)
    assert plan_indexes(vault).changes == []


def test_an_index_behind_its_notes_is_reported_and_regenerated(vault, muster):
    edit(vault, "p/Search.md", "Reindexing", "Finished")
    assert [(f.file, f.line, f.rule) for f in index_findings(vault)] == [
        ("_index/projects.md", 7, "index-outdated")
    ]
    muster("index", "--check", "--vault", vault.root, code=1)
    assert muster("index", "--json", "--vault", vault.root).json["changed"] == [
        "_index/projects.md"
    ]
    assert index_findings(vault) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "owner"),
    [
        ("_index/projects.md", "14 January", "15 January", "p/Billing.md"),
        ("_index/projects.md", "- [[Work]]\n", "- [[Work]]\nA remark\n", ""),
        ("_index/projects.md", "- [[Work]]\n", "", "Work.md"),
        ("Work.md", "[[Money]]", "[[Money]] is tight", "Money.md"),
    ],
)
def test_a_hand_edit_is_kept_and_names_its_owner(vault, muster, file, old, new, owner):
    edit(vault, file, old, new)
    edit(vault, "p/Search.md", "Reindexing", "Finished")  # an old row is not an edited one
    edited = (vault.root / file).read_bytes()
    muster("index", "--vault", vault.root, code=1)
    assert (vault.root / file).read_bytes() == edited
    assert [(f.file, f.rule, f.target) for f in index_findings(vault)] == [
        (file, "index-edited", owner)
    ]
    muster("index", "--overwrite", "--vault", vault.root)
    assert index_findings(vault) == []


def test_other_line_ends_are_not_a_hand_edit(vault):
    edit(vault, "_index/projects.md", "\n", " \r\n")
    assert index_findings(vault) == []


def test_the_index_of_a_removed_area_goes_but_a_persons_file_stays(vault):
    (vault.root / "Money.md").unlink()
    (vault.root / "_index/area-mine.md").write_text("My own")
    apply_all(plan_indexes(vault).changes)
    assert not (vault.root / "_index/area-money.md").exists()
    assert (vault.root / "_index/area-mine.md").read_text() == "My own"
    assert "muster:" not in (vault.root / "Work.md").read_text()


def test_a_notes_text_cannot_break_the_index(home, clock):
    now = ["See [doc](doc.md) <!-- /muster:children --> %% and ^id"]
    vault = make_vault(
        home, {"C# a|b.md": managed("A [b] | c", now), "x (1).md": managed(), "x.md": ""}
    )
    assert [(row.text, row.owner) for row in rows_now(vault)] == [
        ("[A b c](../C%23%20a%7Cb.md) (**stale**): See doc and", "C# a|b.md")
    ]


def test_an_evicted_note_is_named_in_the_registry(vault):
    (vault.root / "p/Search.md").rename(vault.root / "p/.Search.md.icloud")
    apply_all(plan_indexes(vault).changes)
    registry = (vault.root / "_index/projects.md").read_text()
    assert registry.endswith("## Could not look\n\n- p/Search.md\n")


def test_a_folder_without_managed_notes_gets_no_index(home):
    assert plan_indexes(make_vault(home, {"a.md": "text"})).changes == []


def test_the_banner_stands_on_top_and_survives_regeneration(vault):
    text = banner_text(vault)
    assert text == "Moved this week: Billing API. Stale: Search."
    banner_change(vault, text).apply()
    assert index_findings(vault) == []
    edit(vault, "p/Search.md", "Reindexing", "Finished")
    apply_all(plan_indexes(vault).changes)
    assert current_banner(vault) == text
    assert (vault.root / "_index/projects.md").read_text().split("\n")[1] == text
    edit(vault, "_index/projects.md", "Stale:", "word " * 80)
    assert "banner-too-long" in {finding.rule for finding in lint(vault)}


def test_the_banner_keeps_to_its_cap(home, clock):
    notes = {f"{n}.md": managed(f"Project {n}") for n in range(30)}
    vault = make_vault(home, {**notes, "_muster.toml": "[caps]\nbanner_words = 13"})
    assert (
        banner_text(vault) == "Moved this week: Project 0, Project 1 and 28 more. Nothing is stale."
    )
    with pytest.raises(MusterError, match="cap is 13"):
        banner_change(vault, "word " * 14)


def test_init_creates_only_what_is_missing(home, clock):
    vault = make_vault(home, {**NOTES, "_inbox.md": "- mine\n"})
    before = snapshot(vault.root)
    apply_all(missing_files(home, vault.root))
    after = snapshot(vault.root)
    assert before.items() <= after.items()
    assert {"_eval/golden.toml", "_index/projects.md"} <= after.keys()
    assert missing_files(home, vault.root) == []


def test_a_new_vault_starts_clean(home):
    apply_all(missing_files(home, home.user / "new"))
    assert (home.user / "new" / "_inbox.md").exists()
    assert lint(make_vault(home, folder="new")) == []
