from muster.base.git import git
from muster.night.nightly import run_night
from support.nights import FACT, commit_upstream, make_vault
from support.programs import posix_only


def night(home, *only):
    return {outcome.name: outcome for outcome in run_night(home, only=only)}


def committed(root):
    return git(root, "show", "--name-only", "--format=").split("\n")


def test_the_commit_leaves_the_persons_changes_and_staging_alone(home):
    root = make_vault(home)
    (root / "Diary.md").write_text("staged\n")
    git(root, "add", "Diary.md")
    (root / "Diary.md").write_text("and then edited\n")
    (root / "Draft.md").write_text("untracked\n")
    night(home)
    assert {"Billing.md", "_index/projects.md"} <= set(committed(root))
    assert git(root, "status", "--porcelain") == "MM Diary.md\n?? Draft.md"
    assert git(root, "show", ":Diary.md") == "staged"


def test_a_note_that_the_person_changed_too_is_left_for_them_to_commit(home):
    root = make_vault(home)
    with (root / "Billing.md").open("a") as note:
        note.write("## Ideas\nhalf a thought\n")
    assert "Billing.md" in night(home, "route", "regenerate", "commit")["commit"].findings[0]
    assert "Billing.md" not in committed(root)
    assert FACT in (root / "Billing.md").read_text()


@posix_only
def test_a_refused_commit_stages_nothing_and_the_next_night_makes_it(home):
    root = make_vault(home)
    hook = root / ".git" / "hooks" / "pre-commit"
    hook.write_text("#!/bin/sh\necho not today; exit 1\n")
    hook.chmod(0o755)
    assert "not today" in night(home, "route", "regenerate", "commit")["commit"].error
    assert git(root, "ls-files", "_index") == ""
    hook.unlink()
    (root / "_inbox.md").write_text("- Billing retries three times\n")
    night(home, "route", "regenerate", "commit")
    assert git(root, "status", "--porcelain") == ""


def test_a_vault_inside_a_larger_repository_commits_only_its_own_files(home):
    root = make_vault(home, under_git=False)
    git(home.user, "init")
    git(home.user, "add", "notes")
    git(home.user, "commit", "-m", "Start")
    night(home, "route", "commit")
    assert committed(root) == ["notes/Billing.md", "notes/_inbox.md"]


def test_a_vault_that_a_repository_of_dotfiles_ignores_is_not_under_git(home):
    make_vault(home, under_git=False)
    git(home.user, "init")
    (home.user / ".gitignore").write_text("*\n")
    assert night(home, "commit")["commit"].detail == "the vault is not under git"


def test_pull_fast_forwards(home):
    root = make_vault(home)
    commit_upstream(root, "New.md", "New\n")
    assert night(home, "pull")["pull"].detail == "1 commit from origin/main"
    assert (root / "New.md").exists()


def test_a_diverged_vault_is_never_merged_and_routing_goes_on(home):
    root = make_vault(home)
    commit_upstream(root, "New.md", "New\n")
    git(root, "config", "pull.rebase", "true")
    git(root, "commit", "--allow-empty", "-m", "Here")
    head, outcomes = git(root, "rev-parse", "HEAD"), night(home, "pull", "route")
    assert "diverged (1 here, 1 there)" in outcomes["pull"].error
    assert (git(root, "rev-parse", "HEAD"), outcomes["route"].status) == (head, "ok")


def test_nothing_is_written_during_the_persons_merge(home):
    root = make_vault(home)
    (root / ".git" / "MERGE_HEAD").write_text(git(root, "rev-parse", "HEAD"))
    assert "merge" in night(home, "route")["route"].detail
    assert FACT not in (root / "Billing.md").read_text()
