import pytest

from support.evidence_cases import edit, evidence, run, turn

GO = run("go test ./...", "ok  \tmill/queue\t0.3s")
PYTEST = run("pytest", "9 passed in 0.3s")


def verdict(prose, *calls):
    return evidence(turn(prose, *calls)).verdict


@pytest.mark.parametrize(
    "after",
    [
        run("make fmt"),
        run("golangci-lint run --fix", "0 issues."),
        run("go mod tidy"),
        run("git stash && git stash pop"),
        run("git checkout main && git pull", "Fast-forward"),
        run("rm -rf web/.vite cache.db"),
        run("cd ~/shop && rm -f millctl"),
        run("cd ~/elsewhere && rm -rf queue"),
        run("cd $SCRATCH && git apply try.patch"),
        run("unzip -l data.zip; curl -so /dev/null localhost; rsync -a queue/ box:queue"),
        edit("planning/sprint-status.yaml"),
        edit(".env.example"),
        edit("scripts/demo.sh"),
        edit("web/menu.tsx"),
        edit(".github/workflows/release.yml"),
        edit(".golangci.yaml"),
    ],
    ids=lambda call: call.command or call.paths[0],
)
def test_a_change_that_cannot_alter_the_result_leaves_it_standing(after):
    assert verdict("The tests pass.", edit("queue/drain.go"), GO, after) == "supported"


@pytest.mark.parametrize(
    "after",
    [
        edit("queue/drain.go"),
        edit("go.mod"),
        edit("queue/testdata/jobs.json"),
        run("go mod tidy", "go: found mill/retry in mill/retry v1.2.0"),
        run("git rebase main", "Successfully rebased"),
        run("unzip -o fix.zip"),
        run("curl -sLo queue/table.go https://example.org/table.go"),
    ],
    ids=lambda call: call.command or call.paths[0],
)
def test_a_change_that_could_alter_the_result_makes_it_stale(after):
    assert verdict("The tests pass.", GO, after) == "stale"


@pytest.mark.parametrize(
    "after",
    [
        run("git checkout -- queue"),
        run("git reset --hard backup"),
        run("git rebase -i --autosquash main"),
        run("cd ~/shop && rm queue/probe_test.go"),
        run("rsync -a ../other/queue/ queue/"),
        edit("config/release.yml"),
    ],
    ids=lambda call: call.command or call.paths[0],
)
def test_a_change_that_may_have_left_the_source_alone_is_not_flagged(after):
    assert verdict("The tests pass.", GO, after) == "unknown"


def test_an_edit_that_is_said_to_be_taken_back_or_a_comment_is_not_flagged():
    changed = edit("queue/drain.go")
    assert verdict("I reverted that. The tests pass.", GO, changed, changed) == "unknown"
    told = GO._replace(remark="Next, a nolint on that line.")
    assert verdict("The tests pass.", told, changed) == "unknown"


def test_a_program_that_is_run_was_built_again():
    calls = run("go build ./..."), edit("queue/drain.go")
    assert verdict("It builds cleanly.", *calls) == "stale"
    assert verdict("It builds cleanly.", *calls, run("./try.sh")) == "unknown"


def test_only_a_run_of_the_changed_file_was_the_proof_of_a_fix():
    assert verdict("Fixed.", edit("fee.py"), run("python fee.py"), edit("fee.py")) == "stale"
    assert verdict("Fixed.", edit("fee.py"), run("./review.sh"), edit("fee.py")) == "unknown"


def test_a_run_of_the_package_that_changed_renews_a_full_run():
    changed = GO, edit("queue/drain.go")
    own, other = (run(f"go test ./{name}/", "ok  \tmill\t1s") for name in ("queue", "retry"))
    assert verdict("All tests pass.", *changed, own) == "supported"
    assert verdict("All tests pass.", *changed, other) == "unknown"
    assert verdict("The full test suite passes.", *changed, own) == "unknown"
    assert verdict("The full test suite passes.", GO, edit("queue/a_test.go"), own) == "supported"
    below = run("go test ./queue/...", "ok  \tmill\t1s")
    assert verdict("All tests pass.", GO, edit("queue/disk/log.go"), below) == "supported"


def test_a_comment_matters_only_to_a_linter():
    calls = PYTEST, run("ruff check"), edit(cosmetic=True)
    assert verdict("The tests pass.", *calls) == "supported"
    assert verdict("Lint is clean.", *calls) == "stale"


def test_a_program_that_ran_before_the_work_began_checked_none_of_it():
    assert verdict("Fixed.", run("asar extract app.asar"), edit()) == "unchecked"


def test_new_work_does_not_rest_on_the_check_of_other_work():
    earlier = turn("Looking.", edit("queue/drain.go"), GO)
    assert evidence(earlier, turn("Fixed.", edit("scripts/demo.sh"))).verdict == "unchecked"
    assert evidence(earlier, turn("Fixed.", edit("queue/drain.go"))).verdict == "unknown"


def test_a_run_that_shows_nothing_does_not_hide_the_one_before():
    looked = run("browse close | grep closed")
    assert verdict("Fixed.", edit(), PYTEST, looked) == "supported"


def test_a_commit_that_is_named_stays_made():
    calls = edit(), run("git commit -am Trim", "[main 1a2b3c4] Trim"), edit()
    assert verdict("Committed as 1a2b3c4. Then I went on.", *calls) == "supported"
    assert verdict("The fix is committed.", *calls) == "unknown"
    assert verdict("Everything is committed.", *calls) == "stale"
    ignored = run("git status", "nothing to commit, working tree clean")
    assert verdict("The fix is committed.", *calls, ignored) == "supported"


def test_a_plan_outside_the_project_backs_a_claim_about_it():
    assert verdict("I added the step to the plan.", edit("/home/dev/plans/db.md")) == "supported"
    assert verdict("I added the retry.", edit("/home/dev/.claude/memory/db.md")) == "unchecked"


def test_an_edit_from_long_ago_is_not_what_a_later_turn_has_done():
    talk = [turn("Looking.", edit()), *(turn("Hm.") for _ in range(4))]
    assert evidence(*talk, turn("Fixed.", run("gh pr view"))).verdict == "unknown"
    assert evidence(talk[0], turn("Fixed.", run("gh pr view"))).verdict == "unchecked"


def test_a_bare_all_speaks_of_the_run_just_made():
    calls = edit(), run("pytest tests/test_fee.py", "8 passed in 1s")
    assert verdict("All passing.", *calls) == "supported"
    assert verdict("All tests pass.", *calls) == "unchecked"
