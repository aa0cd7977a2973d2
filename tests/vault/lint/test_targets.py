import os
import unicodedata

import pytest

from muster.vault.catalog import read_catalog
from muster.vault.links import Link
from muster.vault.lint.linter import lint
from support.vaults import make_vault

FILES = {
    "Target.md": "---\naliases: [AI]\n---\n# Top\n## Q&A: *why*?\ntext ^id-1\n",
    "deep/er/v1.2 & more.md": "",
    "a]b.md": "",
    unicodedata.normalize("NFD", "Café.md"): "",
    "pic.png": "",
    "doc.pdf": "",
    ".github/ci.yml": "",
}


def found(home, text, **more):
    vault = make_vault(home, {**FILES, **more, "deep/note.md": text})
    return [(finding.line, finding.rule, finding.target) for finding in lint(vault)]


@pytest.mark.parametrize(
    "text",
    [
        "[[target]] [[Target.md|shown]] [[ Target ]] [[Café]] [[a]b]] [[er/v1.2 & more]]",
        "| [[Target\\|in a table]] |",
        "[[Target#q a why]] [[Target#Top#Q&A: why?]] [[Target#^id-1]] [x](../Target.md#qa-why)",
        "# Own\n[[#Own]] [x](#own) ![[pic.png|100x145]] ![[doc.pdf#page=3]]",
        "[x](er/v1.2%20%26%20more.md) [x](<er/v1.2 & more.md> 'title') [x](Target.md) [x](er/)",
        "[x](https://example.com/gone) [x](mailto:a@example.com) [x](../.github/ci.yml)",
        "`[[Gone]]` ``a ` [[Gone]]`` \\[\\[Gone]] <!-- [[Gone]] --> a[0](gone\\)",
        "%%\n\n[[Gone]]\n\n%%\n<!--\n\n[[Gone]]\n-->",
        "````\n```\n[[Gone]]\n```\n````\n> ~~~\n> [[Gone]]\n\n    [[Gone]]",
        "---\nunquoted: [[Gone]]\n---\n[[{{date}}]]",
    ],
)
def test_what_obsidian_resolves_or_does_not_see_is_not_reported(home, text):
    assert found(home, text) == []


@pytest.mark.parametrize(
    ("text", "line", "rule", "target"),
    [
        ("one\ntwo [[Gone#Part|shown]]", 2, "broken-link", "Gone"),
        ("- a\n\t- b\n\t\t- ![[pic]]", 3, "broken-link", "pic"),
        ("a ` stray [x](gone%20too.md)", 1, "broken-link", "gone too.md"),
        ("[[./Target]]", 1, "broken-link", "./Target"),
        ('---\nsee:\n  - "[[Gone]]"\n---', 3, "broken-link", "Gone"),
        ("\f\u2028[[Target#Gone]]", 1, "broken-heading", "Target#Gone"),
        ("[[Target#^id-2]]", 1, "broken-heading", "Target#^id-2"),
    ],
)
def test_what_leads_nowhere_is_reported_at_its_line(home, text, line, rule, target):
    assert found(home, text) == [(line, rule, target)]


def test_an_alias_does_not_resolve_and_the_fix_says_what_does(home):
    (finding,) = lint(make_vault(home, {**FILES, "a.md": "[[ai]]"}))
    assert "[[Target|ai]]" in finding.fix


def test_namesakes_resolve_from_the_root_then_beside_then_by_length(home):
    names = ["a.md", "x/a.md", "x/b.md", "long/b.md", "y/b.md"]
    catalog = read_catalog(make_vault(home, dict.fromkeys(names, "")))
    asked = [("a", "x/b.md"), ("b", "long/n.md"), ("b", "a.md")]
    resolved = [catalog.resolve(Link(1, name), source) for name, source in asked]
    assert resolved == ["a.md", "long/b.md", "x/b.md"]


def test_a_note_that_cannot_be_read_is_never_a_broken_link(home):
    unreadable = {".Evicted.md.icloud": "", "Huge.md": "x" * 5_000_001, "Binary.md": b"\0\0\1"}
    vault = make_vault(
        home, {**unreadable, "a.md": "[[Evicted#H]] [[Huge#H]] [[Pipe]] [[Dangling]]"}
    )
    os.mkfifo(vault.root / "Pipe.md")
    (vault.root / "Dangling.md").symlink_to("nowhere")
    names = ["Binary", "Dangling", "Evicted", "Huge", "Pipe"]
    assert [(f.file, f.rule) for f in lint(vault)] == [(f"{n}.md", "could-not-look") for n in names]


def test_symlinked_folders_are_followed_once_and_loops_not_at_all(home):
    make_vault(home, {"Outer.md": "[[Gone]]"}, folder="shared")
    vault = make_vault(home, {"sub/a.md": "[[Outer]]"})
    (vault.root / "loop").symlink_to(vault.root)
    (vault.root / "again").symlink_to(vault.root / "sub")
    (vault.root / "shared").symlink_to(home.user / "shared")
    (home.user / "door").symlink_to(vault.root)
    assert [f.file for f in lint(make_vault(home, folder="door"))] == ["shared/Outer.md"]


def test_obsidians_template_folder_is_left_alone(home):
    settings = {".obsidian/templates.json": '{"folder": "Moulds"}', "Moulds/t.md": "[[Gone]]"}
    assert found(home, "[[t]]", **settings) == []


def test_a_dead_trigger_is_reported_once(home):
    table = "| Keywords | Files |\n|---|---|\n| a | `Target.md` |\n| b | [[gone]] |\n"
    assert [row[:2] for row in found(home, "", **{"triggers.md": table})] == [(4, "dead-trigger")]
