import pytest

from muster.detect.recoveries import find_recoveries, recurring
from support.evidence_cases import edit, run, turn

MISSING = "Exit code 127\nbash: pytest: command not found"


def keys(*calls):
    return [recovery.key for recovery in find_recoveries([turn("", *calls)])]


def test_a_failing_command_and_the_changed_one_that_works_are_a_recovery():
    failed, fixed = run("pytest -q", MISSING, code=127), run("uv run pytest -q | tail -3")
    (found,) = find_recoveries([turn("", failed, run("ls"), fixed)])
    assert (found.failed_call, found.fixed_call) == (failed.id, fixed.id)
    assert (found.error, found.key) == ("bash: pytest: command not found", "pytest: +uv +run")


@pytest.mark.parametrize(
    ("failed", "error", "fixed", "key"),
    [
        ("python a.py", "python: command not found", "python3 a.py", "python: -python +python3"),
        ("pytest", "No module named shop", "PYTHONPATH=src pytest", "pytest: +PYTHONPATH=src"),
        ("npm test", "npm error ENOENT", "cd web && npm test", "npm: +cd +web"),
        ("npm run tests", "Missing script: tests", "npm run test", "npm: -tests +test"),
    ],
)
def test_the_key_is_the_program_and_what_changed(failed, error, fixed, key):
    assert keys(run(failed, error, code=1), run(fixed)) == [key]


@pytest.mark.parametrize(
    "calls",
    [
        [run("make", "error: x", code=2), edit(), run("make -j2")],
        [run("npm ci", "error: timed out", code=1), run("npm ci")],
        [run("git push", "error: failed to push", code=1), run("git status")],
        [run("pytest", "FAILED a.py::b\n1 failed, 3 passed in 1s", code=1), run("pytest -k cart")],
        [run("ls src/a", "No such file", code=2), run("ls src/a src/b")],
        [run("tsc", "error TS1", code=2), run("tsc --pretty || true", "error TS1")],
        [run("pytest", MISSING, code=127), run("uv run pytest", subagent="a1")],
    ],
    ids=["edit", "retry", "other verb", "fewer tests", "search", "masked", "other agent"],
)
def test_what_only_looks_like_a_recovery_is_none(calls):
    assert keys(*calls) == []


def test_the_same_mend_in_separate_sessions_recurs_whatever_the_file():
    def mended(session, path):
        calls = run(f"pytest {path}", MISSING, code=127), run(f"uv run pytest {path}")
        return find_recoveries([turn("", *calls, session=session)])

    assert recurring(mended("s1", "a.py") + mended("s1", "b.py")) == []
    (group,) = recurring(mended("s1", "a.py") + mended("s1", "b.py") + mended("s2", "c.py"))
    assert (group.sessions, len(group.recoveries)) == (2, 3)
