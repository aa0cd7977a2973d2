import re

from muster.context.budgets import always_loaded, litter
from support.hooks import repository, write


def test_what_always_loads_is_measured_by_section_and_the_rest_is_not(home, configure):
    configure("[context]\nalways_loaded_kb = 2\n")
    shop, claude = repository(home), home.user / ".claude"
    write(claude / "CLAUDE.md", "## Small\n@~/more.md `@code.md`\n## Large\n" + "x" * 900)
    write(home.user / "more.md", "@.claude/CLAUDE.md")
    write(claude / "code.md", "not imported")
    write(claude / "rules" / "sql.md", "---\npaths: ['*.sql']\n---\n" + "x" * 9_000)
    write(shop / "CLAUDE.md", "é" * 500)
    memory = claude / "projects" / re.sub(r"[\W_]", "-", str(shop)) / "memory" / "MEMORY.md"
    write(memory, "x\n" * 900)

    everywhere, here = always_loaded(home, [shop, shop / ".git", repository(home, "bare")])

    assert [file.path.name for file in everywhere.files] == ["CLAUDE.md", "more.md"]
    assert [one.heading for one in everywhere.files[0].sections] == ["Large", "Small"]
    assert (here.folder, here.size - everywhere.size) == (shop, 1_000 + 399)
    assert (everywhere.over, here.over) == (False, True)


def test_backup_copies_are_reported_and_left(home, muster):
    copy = write(home.user / ".codex" / "AGENTS.md.bak-2026", "old")
    write(home.user / ".codex" / "AGENTS.md", "ignored while there is an override")
    write(home.user / ".codex" / "AGENTS.override.md", "four")
    assert litter(home) == [copy]
    assert "codex: 4 of 25,000 bytes" in muster("context", "sizes").stdout
    assert copy.exists()
