import pytest

from muster.ledger.entry import Lesson
from muster.ledger.matching.own_cues import own_cues
from support.hooks import Agent, confirm_clause


@pytest.mark.parametrize(
    ("when", "dont", "cues"),
    [
        ("about to commit", "skip `make validate`", ["git commit"]),
        ("Before committing or pushing", "hurry", ["git commit", "git push"]),
        ("work is done", "commit without `make test`", ["git commit"]),
        ("opening a PR", "leave it bare", ["gh pr create", "glab mr create"]),
        ("running `tox -e py311 src/`", "guess", ["tox -e py311"]),
        ("a branch is behind", "use `git reset --hard <rev>`", ["git reset --hard"]),
        ("editing db/ or `a.sql`.", "edit *.lock", ["db/", "a.sql", "*.lock"]),
        ("a database commit fails in Node.js, e.g. on CI/CD", "use `any` and/or retry", []),
        ("merging two lists", "push to an array", []),
        ("saying that tests pass", "say so before `make test` has run", []),
    ],
)  # fmt: skip
def test_a_lesson_names_its_own_moment(when, dont, cues):
    found = own_cues(Lesson(when, dont, "run `make check` and read docs/rules.md"))
    assert [*found.commands, *found.paths] == cues


def test_a_clause_about_committing_is_carried_on_the_commit(home):
    (home.user / "shop" / ".git").mkdir(parents=True)
    confirm_clause(home, home.user / "shop", 1, "about to commit", "skip it", "run validate first")
    agent = Agent(home, home.user / "shop")
    assert "run validate first" not in agent.run("git status").output
    assert "run validate first" in agent.run("git add a.py && git commit -m x").output
