import shutil
from dataclasses import replace

import pytest

from muster.base.project import project_key
from muster.history.settings import history_settings
from muster.ledger import ledger_places
from muster.ledger.carrying import confirmed_clauses
from muster.ledger.reading import readable_ledgers
from muster.mine.mining import mine
from muster.review.clauses.moved_projects_items import KIND
from support.ledgers import MIGRATION, Project, press, repository, submit
from support.logs import Log
from support.repositories import run_git


def carried(home, folder):
    return len(confirmed_clauses(home, project_key(folder, history_settings(home).aliases)))


def with_remote(home):
    run_git(repository(home), "remote", "add", "origin", "git@example.com:acme/shop.git")
    return Project(home)


def rename(shop):
    run_git(shop.folder, "remote", "set-url", "origin", "git@example.com:acme/store.git")


def test_clauses_follow_a_renamed_remote(home):
    shop = with_remote(home)
    shop.add()
    rename(shop)
    assert carried(home, shop.folder) == 1 and not KIND.items(home)
    assert Project(home)["L1"].confirmed


def test_another_repository_in_the_folder_gets_none_and_the_person_is_asked(home):
    shop = with_remote(home)
    shop.add()
    rename(shop)
    shop.path.unlink()
    assert carried(home, shop.folder) == 0
    (item,) = KIND.items(home)
    press(item, "n")
    assert not KIND.items(home)


def test_private_clauses_are_asked_about_until_an_import_sees_the_new_remote(home):
    shop = with_remote(home)
    Log(home, "s1", str(shop.folder)).user("hello").say("Hello.")
    mine(home)
    shop.ledger_id = ledger_places.private_ledger(home, shop.key)
    shop.add()
    rename(shop)
    assert [item.question for item in KIND.items(home)] == ["Is shop now ~/shop?"]
    Log(home, "s2", str(shop.folder)).user("again").say("Hello.")
    mine(home)
    assert carried(home, shop.folder) == 1 and not KIND.items(home)


def test_a_repository_with_no_remote_is_followed_through_two_moves(home):
    shop = Project(home)
    shop.add()
    moved = shop.folder.rename(home.user / "store")
    (item,) = KIND.items(home)
    press(item, "y").accept()
    assert carried(home, moved) == 1 and not KIND.items(home)

    (home.user / "far").mkdir()
    moved = moved.rename(home.user / "far" / "away")
    (item,) = KIND.items(home)
    submit(press(item, "e"), folder="~/far/away").accept()
    assert carried(home, moved) == 1 and not KIND.items(home)
    assert [one.id.path for one in readable_ledgers(home)[0]] == [moved / "Atlas.md"]


def test_a_restore_on_another_machine_asks_where_the_project_is(
    home, muster, monkeypatch, tmp_path
):
    shop = Project(home)
    shop.add()
    muster("backup")
    shutil.move(shop.folder, tmp_path / "shop")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    muster("restore", "--from", home.data / "backup")
    other = home.find()
    (item,) = KIND.items(other)
    press(item, "y").accept()
    assert carried(other, tmp_path / "shop") == 1


@pytest.mark.parametrize("tracked", [False, True])
def test_a_clause_confirmed_in_a_worktree_outlives_it(home, tracked):
    shop, tree = Project(home), home.user / "fix"
    if tracked:
        shop.add(replace(MIGRATION, when="a report is printed", dont="guess", instead="ask"))
        run_git(shop.folder, "add", ".")
    run_git(shop.folder, "commit", "--allow-empty", "-m", "first")
    run_git(shop.folder, "worktree", "add", str(tree))
    shop.ledger_id = ledger_places.repository_ledger(home, tree)
    shop.add()
    run_git(shop.folder, "worktree", "remove", "--force", str(tree))
    assert MIGRATION.dont in shop.path.read_text() and carried(home, shop.folder) == 1 + tracked
