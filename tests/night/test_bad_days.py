import shutil
import sqlite3
from contextlib import closing

import pytest

from muster.guard.rulebook import rules_path
from support.guard import verdict_on, write_rules
from support.logs import Log
from support.nights import make_vault
from support.stored import sessions_in


@pytest.mark.parametrize("seen_by", ["the hook", "an import"])
def test_blocks_hold_through_a_broken_rules_file_and_a_cleared_cache(home, muster, seen_by):
    write_rules(home, {"id": "git-stash", "mode": "enforce"})
    assert verdict_on(home, "git stash").denied if seen_by == "the hook" else muster("mine")
    rules_path(home).write_text("{")
    for _ in range(2):
        shutil.rmtree(home.cache, ignore_errors=True)
        verdict = verdict_on(home, "git stash")
        assert (verdict.denied.id, "not valid JSON" in verdict.error) == ("git-stash", True)


def test_a_block_that_was_lifted_does_not_return_when_the_file_breaks(home):
    write_rules(home, {"id": "git-stash", "mode": "enforce"})
    verdict_on(home, "ls")
    rules_path(home).unlink()
    verdict_on(home, "ls")
    rules_path(home).write_text("{")
    shutil.rmtree(home.cache)
    assert verdict_on(home, "git stash").denied is None


@pytest.mark.parametrize("used_by", ["night", "capture", "init"])
def test_a_vault_that_is_an_empty_mount_point_cannot_be_looked_at(home, muster, used_by):
    root = make_vault(home, under_git=False)
    uses = {"night": ["--only", "lint"], "capture": ["A fact"], "init": ["--vault", root, "--yes"]}
    muster(used_by, *uses[used_by])
    disk = root.rename(home.user / "unplugged")
    root.mkdir()
    (root / ".DS_Store").touch()
    assert "could not look" in muster("capture", "Another fact", code=1).stderr
    assert "could not look" in muster("doctor", code=1).stdout.replace("\n", " ")
    stages = muster("night", "--only", "lint", "--only", "regenerate", "--json", code=1).json
    assert [s["name"] for s in stages["stages"] if s["status"] == "failed"] == [
        "lint",
        "regenerate",
    ]
    assert [path.name for path in root.iterdir()] == [".DS_Store"]
    shutil.rmtree(root)
    disk.rename(root)
    muster("capture", "Another fact")


def test_an_empty_folder_can_be_a_new_vault_or_begin_afresh(home, muster, configure):
    configure("[vault]\nfolder = '~/notes'\n")
    (root := home.user / "notes").mkdir()
    muster("night", "--only", "lint", "--only", "route")
    muster("capture", "A fact")
    (root / "_inbox.md").unlink()
    muster("init", "--vault", root, "--yes")
    muster("capture", "A fact")


@pytest.fixture
def projects(home):
    for name in ("acme", "other", "shop", "a, b"):
        Log(home, name, folder=f"/work/{name}").user("hello")


@pytest.mark.parametrize("typed", ['"acme, other"', '["acme;other"]', '"acme,other,"'])
def test_several_names_in_one_exclusion_are_left_out_and_named(
    home, muster, configure, projects, typed
):
    configure(f"[history]\nexclude = {typed}\n")
    said = muster("mine").stderr
    assert 'Write it as ["acme", "other"]' in said
    assert "no project" not in said
    assert sessions_in(home.history_db) == {"shop", "a, b"}


def test_an_exclusion_that_matches_nothing_is_named(home, muster, configure, projects):
    configure("[history]\nexclude = ['amce', 'other', 'a, b']\n[model]\nexclude_projects = 'shp'\n")
    for _ in range(2):
        (line,) = muster("mine").stderr.splitlines()
        assert '"amce" matches no project' in line
    said = muster("doctor").stdout
    assert all(f'"{name}"' in said for name in ("amce", "shp"))
    assert sessions_in(home.history_db) == {"acme", "shop"}


def test_the_doctor_finds_a_damaged_page_and_restore_replaces_the_file(home, muster):
    Log(home).user("hello").run("ls", "a file").mine()
    muster("backup")
    with closing(sqlite3.connect(home.history_db)) as db:
        page = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'clues'").fetchone()[0]
        size = db.execute("PRAGMA page_size").fetchone()[0]
    with home.history_db.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    assert "history.db is damaged" in muster("doctor", code=1).stdout
    muster("restore")
    muster("doctor")
    assert sessions_in(home.history_db) == {"s1"}
