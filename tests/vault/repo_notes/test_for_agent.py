import os
import subprocess
import sys

import pytest

from muster.base.git import git
from muster.base.project import project_key
from muster.vault.catalog import notes_of, read_catalog
from muster.vault.inbox import capture
from muster.vault.repo_notes import lookup
from muster.vault.repo_notes.for_agent import repository_memory
from support.vaults import make_vault, managed, write_files

KEY = "example.com/acme/billing"


def files(vault, key=KEY):
    return [note.file for note in repository_memory(vault, key).notes]


@pytest.mark.parametrize(
    "repo",
    [
        "~/src/api",
        "src/api/",
        "git@example.com:acme/billing.git",
        "example.com/acme/billing",
        "acme/billing",
    ],
)
def test_a_note_is_tied_by_folder_or_remote(home, repo):
    folder = home.user / "src" / "api"
    folder.mkdir(parents=True)
    git(folder, "init")
    git(folder, "remote", "add", "origin", "https://example.com/acme/billing.git")
    vault = make_vault(home, {"a.md": managed(repo=repo), "billing.md": managed(repo="~/other")})
    assert files(vault, project_key(folder)) == ["a.md"]
    assert [entry.file for entry in notes_of(read_catalog(vault), KEY)] == ["a.md"]


def test_the_agent_gets_now_never_drift_staleness_and_its_own_inbox_lines(home, clock):
    note = managed("Billing", ["Live (as of 2026-10-01)"], never_drift=["Cents."])
    vault = make_vault(home, {"a.md": note, "b.md": managed("Billing", status="done")})
    capture(vault, "ours", project="billing")
    capture(vault, "theirs", project="shop")
    memory = repository_memory(vault, KEY)
    assert [(n.now, n.never_drift, n.stale) for n in memory.notes] == [
        (["Live (as of 2026-10-01)"], ["Cents."], True)
    ]
    assert [line.fact for line in memory.inbox] == ["ours"]


def test_notes_written_moved_or_retied_since_the_catalog_are_seen(home):
    vault = make_vault(home, {"old/a.md": managed(repo=KEY), "b.md": managed(repo=KEY)})
    read_catalog(vault)
    (vault.root / "old").rename(vault.root / "new")
    write_files(vault.root, {"b.md": managed(repo="other"), "c.md": managed(repo=KEY)})
    assert files(vault) == ["c.md", "new/a.md"]


@pytest.mark.parametrize("catalogued", [True, False])
def test_a_new_note_is_found_among_thousands(home, catalogued):
    pay = home.user / "pay"
    pay.mkdir()
    vault = make_vault(home, {f"area{n % 60}/{n}.md": "A note.\n" for n in range(6_000)})
    if catalogued:
        read_catalog(vault)
    write_files(vault.root, {"area7/rollout.md": managed(repo="~/pay")})
    assert files(vault, project_key(pay)) == ["area7/rollout.md"]


def test_a_search_that_was_cut_short_goes_on_where_it_stopped(home, monkeypatch):
    vault = make_vault(
        home, {f"{n}.md": "A note.\n" for n in range(5)} | {"z.md": managed(repo=KEY)}
    )
    read, look_at = [], lookup.look_at

    def until_killed(vault, file):
        read.append(file)
        if len(read) == 5:
            raise KeyboardInterrupt
        return look_at(vault, file)

    for number, path in enumerate(sorted(vault.root.glob("?.md"))):
        os.utime(path, (0, 10**6 * (number + 1)))
    monkeypatch.setattr(lookup, "_changed_at", lambda status: status.st_mtime_ns)
    monkeypatch.setattr(lookup, "_NOTES_A_SAVE", 2)
    monkeypatch.setattr(lookup, "look_at", until_killed)
    with pytest.raises(KeyboardInterrupt):
        files(vault)
    assert files(vault) == ["z.md"]
    assert read.count("0.md") == 1


def test_nothing_is_read_through_a_link_out_of_the_vault(home):
    write_files(home.user, {"outside.md": managed(repo=KEY)})
    vault = make_vault(home)
    (vault.root / "a.md").symlink_to(home.user / "outside.md")
    assert files(vault) == []


def test_what_hooks_call_loads_nothing_heavy():
    probe = "import sys, muster.vault.repo_notes.for_agent, muster.vault.inbox; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert {"yaml", "msgspec", "sqlite3", "filelock", "click", "markdown_it"}.isdisjoint(loaded)
