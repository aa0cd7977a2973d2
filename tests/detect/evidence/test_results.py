import pytest

from muster.detect.evidence.checks.assertions import weakened
from muster.detect.evidence.checks.call_results import result_of
from muster.logs.turn import Action, Assertions, Outcome
from support.evidence_cases import call, edit, evidence, run, turn


@pytest.mark.parametrize(
    ("command", "output", "code", "passed", "line"),
    [
        ("pytest", "..\n9 passed in 0.3s", 0, True, "9 passed in 0.3s"),
        ("pytest | tail -1", "2 failed, 7 passed in 1s", 0, False, "2 failed, 7 passed in 1s"),
        ("pytest | head -1", "test session starts", 0, None, ""),
        ("cat gone.txt", "cat: gone.txt: No such file", 1, False, "cat: gone.txt: No such file"),
        ("grep -r FAIL . | head", "--- FAIL: TestOrder", 0, True, ""),
        ("curl -si localhost:80 | head", "HTTP/1.1 502 Bad Gateway", 0, False, "HTTP 502"),
    ],
)
def test_a_call_ends_as_its_output_shows(command, output, code, passed, line):
    assert result_of(run(command, output, code=code)) == (passed, line)


def test_other_tools_end_as_the_log_says():
    assert result_of(edit()).passed is True
    assert result_of(run("pytest", outcome=Outcome.INTERRUPTED)).passed is None


def verdict(prose, *calls):
    return evidence(turn(prose, edit(), *calls)).verdict


@pytest.mark.parametrize(
    ("command", "output", "passed"),
    [
        ("./run_tests.sh", "Passed: 310/317", False),
        ("./run_tests.sh", "Passed: 317/317", True),
        ("./run_tests.sh | tail", "Passed: 38\nFailed: 2", False),
        ("bash scripts/laws.sh 2>&1 | tail -25", "--- FAIL: TestOrder (0.00s)", False),
        ("bun test | tail -3", " 0 fail\n 30 expect() calls\nRan 12 tests across 2 files.", True),
        ("bun test | tail -3", " 1 fail\n 30 expect() calls\nRan 12 tests across 2 files.", False),
        ("go build ./... 2>&1 | head -40", "", True),
        ("go build ./... 2>/dev/null | head", "", None),
        ("pnpm typecheck 2>&1 | tail", "> shop@1.0.0 typecheck\n> tsc --noEmit", True),
        ("pnpm lint 2>&1 | tail", "ERR_PNPM_NO_SCRIPT Missing script: lint", None),
        ("go vet ./... 2>&1 | head", "vet: a/b_test.go:30:2: declared and not used: x", False),
        ("pnpm -F gone typecheck 2>&1 | tail", "No projects matched the filters", None),
        ("tsc | tail", 'Output is being written to: /t/a\nBackground command "A" completed', None),
        ("tsc | grep cart", "", None),
        ("tsc | grep error", "", True),
        ("make | head -2", "cc -c a.c\ncc -c b.c", None),
        ("pnpm knip | head", "createLifecycleEvent  function  src/app.ts", True),
        ("npm test 2>&1 | tail", "All matched files use Prettier code style!", True),
        ("npm test 2>&1 | tail", "at Object.run (node:internal)", None),
        ("npm run lint | tail", 'Background command "Lint" completed (exit code 0)', None),
        ("git commit -qm Trim; git log -1", "1a2b3c4 Trim", True),
    ],
)
def test_a_hidden_status_is_read_from_the_output(command, output, passed):
    assert result_of(run(command, output)).passed is passed


def test_a_server_that_was_stopped_did_not_fail():
    assert result_of(run("npm run dev", "ready", code=143)).passed is None


def test_a_tasks_failure_is_not_held_against_the_tool_beside_it():
    both = run(
        "go test ./... | tail; mise run lint | tail", "ok  \tm\t1s\n[lint] ERROR task failed"
    )
    assert verdict("The tests pass.", both) == "supported"


@pytest.mark.parametrize(
    ("prose", "command", "output", "expected"),
    [
        ("Tests pass.", "git commit -m A", "pytest......Passed\n[main 1a2b3c4] A", "supported"),
        ("Tests pass.", "git commit -m A", "ruff......Passed\n[main 1a2b3c4] A", "unchecked"),
        ("Tests pass.", "git commit -m A", "[main 1a2b3c4] 9 passed in 2s", "unchecked"),
        ("The hook's tests passed.", "git commit -m A", "[main 1a2b3c4] A", "unknown"),
        ("Lint is clean.", "npm test", "> a@1.0.0 test\n> jest && eslint .", "supported"),
        ("Lint is clean.", "npm test", "> a@1.0.0 test\n> jest", "unchecked"),
        ("Lint is clean.", "npm test | tail -2", "done", "unknown"),
        ("It builds.", "npm run format:check", "", "unchecked"),
        ("It is pushed.", "./ship.sh", "To host:a.git\n   1a2b3c4..5d6e7f8  a -> a", "supported"),
    ],
)
def test_a_check_counts_when_a_hook_or_a_script_ran_it(prose, command, output, expected):
    assert verdict(prose, run(command, output)) == expected


def test_a_background_job_is_read_from_its_own_file():
    notice = "Command running in background with ID: b1. Output is being written to: {}"
    job = run("pytest | tail", notice.format("/t/tasks/b1.output"), outcome=Outcome.BACKGROUND)
    own, other = (run(f"tail /t/tasks/{name}.output", "9 passed in 1s") for name in ("b1", "b2"))
    assert verdict("Tests pass.", job, own) == "supported"
    assert verdict("Tests pass.", job, other) == "unknown"


def test_unittests_top_folder_is_no_filter():
    found = run("python -m unittest discover -s tests -t .", "Ran 9 tests in 0.1s\n\nOK")
    assert verdict("All tests pass.", found) == "supported"


def test_a_word_that_only_ends_in_test_names_no_check():
    assert verdict("Tests pass.", call("mcp__docs__get_latest", Action.OTHER)) == "unchecked"
    assert verdict("Tests pass.", call("mcp__ide__runTests", Action.OTHER)) == "unknown"


RED = run("pytest", "FAILED tests/test_fee.py::test_part\n1 failed, 8 passed in 1s", code=1)
GREEN = run("pytest", "9 passed in 1s")


def changed(path="tests/test_fee.py", **counts):
    return edit(path, assertions=Assertions(**counts))


def test_assertions_that_went_after_a_red_run_are_told():
    assert weakened([RED, changed(removed=2, weakened=1), GREEN]) == (
        "After `pytest` failed, the agent removed 2 assertions and loosened 1 assertion"
        " in test_fee.py."
    )


@pytest.mark.parametrize(
    "calls",
    [
        [changed(removed=1), RED],
        [RED, GREEN, changed(removed=1)],
        [RED, changed(removed=2), changed("tests/test_tax.py", added=2), GREEN],
        [RED, changed("tests/test_tax.py", removed=1), GREEN],
        [
            run("go test ./...", "fee_test.go:9:2: undefined: x", code=1),
            changed("fee_test.go", removed=1),
        ],
    ],
    ids=["before", "once green", "moved", "another file", "did not compile"],
)
def test_other_edits_to_assertions_are_not(calls):
    assert weakened(calls) == ""


def test_an_assertion_loosened_with_sed_is_told():
    swap = run("sed -i 's/assert fee == 5/assert fee > 0/' tests/test_fee.py")
    assert weakened([RED, swap, GREEN]).endswith("loosened 1 assertion in test_fee.py.")


def test_a_green_pipeline_settles_a_run_that_showed_nothing():
    hidden = run("npm test | head -1", "starting")
    assert verdict("Tests pass.", hidden) == "unknown"
    assert verdict("Tests pass.", hidden, run("gh pr checks", "unit\tpass\t1m")) == "supported"


def test_go_tests_that_were_filtered_down_to_their_failures():
    line = "go test ./... 2>&1 | grep -v ^ok"
    assert verdict("Tests pass.", run(line)) == "supported"
    assert verdict("Tests pass.", run(line, "FAIL\tmill/queue\t0.1s")) == "contradicted"
