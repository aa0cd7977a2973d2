import random

import pytest

from muster.detect.failed_calls.stored_failures import find_failed_calls
from muster.logs.turn import Action, Outcome
from support.evidence_cases import FOLDER, call, edit, run, turn

MISSING = "Exit code 127\nbash: pytest: command not found"


def found(*calls):
    return list(find_failed_calls([turn("", *calls)]))


def keys(*calls):
    return [one.key for one in found(*calls)]


def read(path, error=""):
    outcome = Outcome.FAILED if error else Outcome.OK
    return call("Read", Action.READ, outcome, paths=(f"{FOLDER}/{path}",), output=error)


@pytest.mark.parametrize(
    ("command", "output", "key"),
    [
        ("pytest -q", MISSING, "program pytest"),
        ("timeout 5 make", "(eval):1: command not found: timeout", "program timeout"),
        ("jq .", "jq : The term 'jq' is not recognized as the name of a cmdlet", "program jq"),
        ("gh pr diff 5 --stat", "unknown flag: --stat\n\nUsage: gh", "option gh pr diff --stat"),
        ("git log | cat -A", "cat: illegal option -- A", "option cat -A"),
        ("npm run tests", 'npm error Missing script: "tests"', "task npm tests"),
        ("make docs", "make: *** No rule to make target 'docs'.  Stop.", "task make docs"),
        ("pytest", "E   ModuleNotFoundError: No module named 'yaml'\n1 error", "module yaml"),
        ("grep x --include=*.go", "zsh:1: no matches found: --include=*.go", "glob"),
        ("hk", '{"exit_code":127,"output":"zsh:1: command not found: hk\\n"}', "program hk"),
        ("echo ===", "(eval):1: == not found", "equals"),
        ("cd web && make", "bash: line 1: cd: web: No such file or directory", "folder"),
        ("go test ./api", f"stat {FOLDER}/api/api: directory not found", "folder"),
        ("cat docs/a.md", "cat: docs/a.md: No such file or directory", "path docs/a.md"),
        ("./ship 12", "Release 12 has no notes yet", "other Release N has no notes yet"),
        ("npm test", "Error: SHOP_URL is not set\n3 failed", "other Error: SHOP_URL is not set"),
        ("git push", "error: branch 'a' is protected", "refused error: branch … is protected"),
    ],
)
def test_an_error_is_keyed_by_what_it_is_about(command, output, key):
    assert keys(run(command, output, code=1)) == [key]


@pytest.mark.parametrize(
    "failed",
    [
        run("pytest", "FAILED a.py::b - ValueError: cannot add\n1 failed, 3 passed", code=1),
        run("tsc", "src/a.ts(3,1): error TS2307: Cannot find module 'b'", code=2),
        run("git merge main", "CONFLICT (content): Merge conflict in a.py\nfailed", code=1),
        run("gh pr checks", "tests\tfail\t2m\thttps://example.com", code=1),
        run("grep -r quokka .", "Exit code 1", code=1),
        run("ls docs", "ls: docs: No such file or directory", code=1),
        run("git commit", "husky - pre-commit script failed (code 1)", code=1),
        run("make", "The user doesn't want to proceed with this tool use.", 0, Outcome.DENIED),
        run("make", "<tool_use_error>Sibling tool call errored", 0, Outcome.DENIED),
        read("a.py", "<tool_use_error>File has not been read yet.</tool_use_error>"),
        run("cat notes.md | head", "bash: pytest: command not found"),
        run("gh run view --log | tail", "Error: the token is invalid"),
        call("Patch", Action.EDIT, Outcome.FAILED, output="Script error:\nverification failed"),
        call("Agent", Action.DELEGATE, Outcome.FAILED, output="API Error: 529 Overloaded"),
        run("gh run view 1", "run 1 is still in progress; logs come later", code=1),
        run("make; true", "/home/dev/.zshrc:3: command not found: make"),
    ],
    ids=lambda failed: failed.output[:30],
)
def test_ordinary_work_and_quoted_errors_are_left_out(failed):
    assert keys(failed) == []


def test_errors_behind_exit_0_and_in_subagents_count():
    piped = run("pytest 2>&1 | tail -3", "bash: pytest: command not found")
    assert keys(piped, run("pytest", MISSING, 127, subagent="a1")) == ["program pytest"] * 2


def test_of_a_long_chain_the_command_that_failed_is_shown():
    chain = 'echo "== one"\ngrep -r a --include=*.cs\nmake'
    (one,) = found(run(chain, "(eval):2: no matches found: --include=*.cs"))
    assert one.step == "grep -r a --include=*.cs"
    (one,) = found(run("set -a\ntimeout 5 make", "zsh:2: command not found: timeout", code=127))
    assert one.step == "timeout 5 make"


def test_a_banner_is_not_the_error():
    banner = "Unauthorized access is forbidden\n"
    worked = run("git fetch", banner), run("ssh box uptime", f"{banner}up")
    assert keys(*worked, run("./ship", f"{banner}no notes yet", code=1)) == ["other no notes yet"]


def test_a_path_is_the_same_in_every_worktree_and_a_look_before_writing_is_no_failure():
    gone = "File does not exist."
    assert keys(read(".worktrees/x/a.yml", gone), read("a.yml", gone)) == ["path a.yml"] * 2
    assert keys(read("new.py", gone), edit("new.py")) == []
    assert found(read("a.yml", gone), read("b.py"), read("a.yaml"))[0].worked == "a.yaml"


@pytest.mark.parametrize(
    ("failed", "error", "worked", "recovery"),
    [
        ("pytest -q", MISSING, "uv run pytest -q | tail -3", "pytest: +uv +run"),
        ("python a", "sh: python: not found", "python3 a", "python: -python +python3"),
        ("pytest", "ImportError: No module named a", "A_PATH=b pytest", "pytest: +A_PATH=b"),
        ("npm run tests", "npm ERR! Missing script: tests", "npm run test", "npm: -tests +test"),
    ],
)
def test_the_mended_command_is_kept_with_the_key_of_format_1(failed, error, worked, recovery):
    (one,) = found(run(failed, error, code=1), run("ls"), run(worked))
    assert (one.worked, one.recovery) == (worked, recovery)


@pytest.mark.parametrize(
    "calls",
    [
        [run("make", "error: no x here", code=2), edit(), run("make -j2")],
        [run("git push", "fatal: the remote hung up", code=1), run("git status")],
        [run("pytest", MISSING, code=127), run("pip install pytest")],
        [run("pytest", MISSING, code=127), run("uv run pytest", subagent="a1")],
        [run("pytest", MISSING, code=127), run("pytest -q || true", MISSING)],
        [run("git branch -d a", "error: 'a' is not fully merged", 1), run("git branch -D a")],
        [run("git commit", "the subject is too long", code=1), run("git commit --no-verify")],
        [run("./ship now", "tree is dirty", code=1), run("SKIP_CHECKS=1 ./ship now")],
        [run("./ship now", "tree is dirty", code=1), run("I_KNOW=1 ./ship now")],
        [run("./ship it", "dirty; --go ships anyway", code=1), run("./ship it --go")],
        [run("npm ci", "Hook denied this tool", 0, Outcome.DENIED), run("npm ci --reviewed")],
    ],
    ids=lambda calls: calls[-1].command,
)
def test_a_look_a_mask_and_a_way_round_a_safeguard_are_no_fix(calls):
    assert found(*calls)[0].worked == ""


def test_any_output_is_read_without_an_error():
    pieces = ["bash: ", "cd: ", "'", '"', "\n", "{0}", ": No such file or directory", "a/b", "|"]
    pieces += ["unknown flag: ", "(", "C:\\x", "command not found: ", "Error: ", "\0", " ", "é"]
    chance = random.Random(1)
    for _ in range(300):
        command, output = ("".join(chance.choices(pieces, k=6)) for _ in range(2))
        failed = run(command, output, chance.choice([0, 1]))
        assert all(one.error for one in found(failed, run(f"{command} x")))


@pytest.mark.parametrize(
    ("second", "error"),
    [
        ("echo ===ROUTES===", "(eval):1: ==ROUTES=== not found"),
        ("uv run python fit.py", "ModuleNotFoundError: No module named 'yaml'"),
    ],
)
def test_the_failing_step_of_a_chain_is_not_taken_for_its_first(second, error):
    [one] = found(run(f"uv sync\n{second}", error, code=1))
    assert one.step == second
