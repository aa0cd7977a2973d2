import pytest

from muster.review.clauses.failures_items import items
from support.ledgers import press, submit, values
from support.logs import Log

GLOB = ("grep -r a --include=*.go", "(eval):1: no matches found: --include=*.go", 1)
REFUSED = ("git branch -d old", "error: the branch 'old' is not fully merged", 1)


def work(home, sessions, *runs, folder="/work/shop"):
    for session in sessions:
        log = Log(home, f"{folder[6:]}-{session}", folder).user("Go on")
        for run in runs:
            log.run(*run)
        log.say("There.")
    log.mine()


def test_failures_are_listed_by_their_sessions_with_no_way_round_a_refusal(home, muster):
    work(home, "abc", GLOB, GLOB, REFUSED, ("git branch -D old", "Deleted branch old"))
    work(home, "d", GLOB)
    work(home, "e", ("pytest", "1 failed, 2 passed", 1))
    glob, refused = muster("failures", "--json").json["failures"]
    assert (glob["sessions"], glob["project_sessions"], glob["calls"]) == (4, 5, 7)
    assert (glob["command"], glob["error"], glob["fault_of"]) == (*GLOB[:2], "machine")
    assert (refused["fix"], refused["fault_of"]) == (None, "project")
    assert "4 of 5 sessions  zsh stops at a pattern" in muster("failures").stdout


def test_one_session_is_no_fix_and_projects_do_not_add_up(home, muster):
    missing = ("python a.py", "bash: python: command not found", 127)
    work(home, "ab", missing)
    work(home, "c", missing, ("python3 a.py", "1"))
    work(home, "a", missing, ("python3 a.py", "1"), folder="/work/blog")
    (failure,) = muster("failures", "--json").json["failures"]
    assert (failure["sessions"], failure["fix"]) == (3, None)


def test_none_found_is_not_the_same_as_nothing_looked_at(home, muster):
    assert "no history yet" in muster("failures").stderr
    work(home, "ab")
    assert "No failure recurs in 2 sessions" in muster("failures").stderr
    assert "There are: shop" in muster("failures", "--project", "blog", code=1).stderr


def test_a_clause_for_a_fault_of_the_machine_settles_it_in_every_project(home):
    work(home, "abc", GLOB)
    work(home, "abc", GLOB, folder="/work/blog")
    submit(press(items(home)[0], "y")).accept()
    assert items(home) == []


@pytest.mark.parametrize(
    "failed",
    [
        GLOB,
        ("echo ===", "(eval):1: == not found", 1),
        ("status=1", "zsh: read-only variable: status", 1),
        ("sleep 9", "Blocked: standalone sleep 9", 1),
        ("cd web", "bash: cd: web: No such file or directory", 1),
        ("git add plans", "The following paths are ignored by one of your .gitignore files:", 1),
        ("cat big", "File content (3MB) exceeds maximum allowed size", 1),
    ],
    ids=lambda failed: failed[0],
)
def test_an_error_that_has_advice_drafts_a_clause_that_passes_the_gates(home, muster, failed):
    work(home, "abc", failed)
    (failure,) = muster("failures", "--json").json["failures"]
    assert muster("ledger", "draft", failure["id"]).stdout == "P1\n"


def test_a_refusal_drafts_nothing(home):
    work(home, "abc", REFUSED, ("git branch -D old", "Deleted branch old"))
    assert values(press(items(home)[0], "y"))["instead"] == ""
