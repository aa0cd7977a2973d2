import pytest

from muster.base.git import git
from muster.vault.lint.linter import lint
from support.vaults import make_vault, managed, write_files

KEPT = "2026-11-02: keep Postgres."


def rewritten(vault, *decisions):
    write_files(vault.root, {"a.md": managed(decisions=decisions)})
    return [finding for finding in lint(vault) if finding.rule == "decision-rewritten"]


@pytest.fixture
def vault(home, clock):
    vault = make_vault(home)
    assert rewritten(vault, KEPT) == []
    return vault


def test_a_rewritten_decision_is_reported_until_it_is_put_back(vault):
    for _ in range(2):
        (finding,) = rewritten(vault, "2026-11-02: keep MySQL.")
        assert (finding.line, finding.severity) == (9, "error")
        assert KEPT in finding.fix
    assert rewritten(vault, KEPT) == []


def test_a_removed_decision_is_reported_until_it_is_accepted(vault, muster):
    assert len(rewritten(vault)) == 1
    muster("lint", "--accept-rewrites", "--vault", vault.root)
    assert rewritten(vault) == []


def test_appending_reformatting_and_rewording_todays_are_fine(vault):
    assert rewritten(vault, KEPT, "2026-12-21: use Reddis") == []
    assert rewritten(vault, "**2026-11-02**: Keep Postgres", "2026-12-21: use Redis") == []


def test_a_decision_moved_to_the_history_file_is_fine(vault):
    write_files(vault.root, {"a.history.md": f"- {KEPT}\n"})
    assert rewritten(vault) == []


def test_a_first_lint_compares_with_the_last_commit(home, clock):
    vault = make_vault(home, {"a.md": managed(decisions=[KEPT])}, folder="repo/notes é")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(home.user / "repo", *command)
    assert len(rewritten(vault, "2026-11-02: keep MySQL.")) == 1
