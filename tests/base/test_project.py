import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.git import git
from muster.base.project import project_key, project_name, remote_key


@pytest.fixture
def repository(tmp_path):
    (folder := tmp_path / "shop").mkdir()
    git(folder, "init", "-q")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Start")
    return folder


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/Team/Shop.git",
        "https://someone:word@example.com:8443/team/shop/",
        "git@example.com:team/shop.git",
        "ssh://git@example.com:22/team/shop",
    ],
)
def test_every_spelling_of_a_remote_is_one_key(url):
    assert remote_key(url) == "example.com/team/shop"


@pytest.mark.parametrize("url", ["/srv/shop.git", "../shop", "C:\\shop", "file:///srv/shop", ""])
def test_a_local_path_is_no_remote(url):
    assert remote_key(url) == ""


def test_worktrees_and_subfolders_share_their_repositorys_key(repository, tmp_path):
    git(repository, "worktree", "add", "-q", str(tmp_path / "fix"))
    folders = (repository, repository / "src" / "gone", tmp_path / "fix")
    assert {project_key(folder) for folder in folders} == {repository.as_posix()}


def test_origin_outranks_other_remotes(repository):
    git(repository, "remote", "add", "fork", "https://example.com/me/shop")
    git(repository, "remote", "add", "origin", "git@example.com:team/shop.git")
    assert project_key(repository) == "example.com/team/shop"
    assert project_name(project_key(repository)) == "shop"


def test_a_repository_of_dotfiles_does_not_own_every_folder(home):
    git(home.user, "init", "-q")
    assert project_key(home.user / "notes") == (home.user / "notes").as_posix()


@pytest.mark.parametrize("inside", ["/.claude/worktrees/fix", ".worktrees/fix", "__worktrees/a/b"])
def test_a_deleted_worktree_in_a_usual_place_names_its_repository(repository, inside):
    shutil.rmtree(repository)
    assert project_key(f"{repository}{inside}") == repository.as_posix()


def test_a_windows_folder_has_one_spelling():
    assert project_key("c:\\Users\\dev\\shop\\") == "C:/Users/dev/shop"


def test_an_alias_moves_a_folder_and_all_below_it(repository):
    aliases = {"/old/shop": str(repository / "src")}
    assert project_key("/old/shop/api", aliases) == repository.as_posix()
    assert project_key("/old/shopping", aliases) == "/old/shopping"


@given(st.text())
def test_any_folder_has_a_name(folder):
    assert project_name(project_key(folder))
