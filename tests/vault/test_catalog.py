import pytest

from muster.base.errors import MusterError
from muster.vault.catalog import read_catalog
from muster.vault.lint.linter import lint
from support.vaults import make_vault, managed, write_files

pytestmark = pytest.mark.usefixtures("clock")


def test_a_symlink_to_a_note_is_a_second_name_and_not_a_second_note(home):
    notes = {"AGENTS.md": managed(), "a.md": "[[CLAUDE]]", ".kept/b.md": "hidden"}
    vault = make_vault(home, notes)
    (vault.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (vault.root / "b.md").symlink_to(".kept/b.md")
    assert list(read_catalog(vault).entries) == ["AGENTS.md", "a.md", "b.md"]
    assert lint(vault) == []


def test_a_memory_note_is_linked_by_its_name_field(home):
    memory = "---\nname: testing-style\ndescription: tests\n---\n[[testing-style]] [[gone]]\n"
    findings = lint(make_vault(home, {"feedback_testing.md": memory}))
    assert [finding.target for finding in findings] == ["gone"]


@pytest.mark.parametrize("aliases", ["[pay, bills]", "pay, bills"])
def test_a_note_is_found_by_an_alias(home, aliases):
    vault = make_vault(home, {"a.md": managed(aliases=aliases)})
    assert read_catalog(vault).find("Bills").file == "a.md"


@pytest.mark.parametrize(
    ("typed", "said"), [("biling", "Did you mean Billing"), ("plans", "Could not look at Plans.md")]
)
def test_a_note_that_is_not_found_gets_the_likely_cause(home, typed, said):
    vault = make_vault(home, {"Billing.md": managed(), ".Plans.md.icloud": ""})
    with pytest.raises(MusterError, match=said):
        read_catalog(vault).find(typed)


def test_an_edit_of_the_same_size_is_seen_at_once(home):
    vault = make_vault(home, {"a.md": managed("One")})
    assert read_catalog(vault).entries["a.md"].title == "One"
    write_files(vault.root, {"a.md": managed("Two")})
    assert read_catalog(vault).entries["a.md"].title == "Two"


def test_a_misspelt_type_is_reported_even_beside_a_misspelt_status(home):
    (finding,) = lint(make_vault(home, {"a.md": managed(type="projcet", status="activ")}))
    assert (finding.rule, finding.fix) == ("bad-field", "Did you mean project?")
