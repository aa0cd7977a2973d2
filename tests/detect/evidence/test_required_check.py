import random

import pytest

from muster.base.shells.splitting import split
from muster.detect.evidence.required_check import CheckState, Work
from muster.logs.turn import Action, Call, Outcome
from support.logs import Log

MET, UNKNOWN, NOTHING = CheckState.MET, CheckState.UNKNOWN, CheckState.NOTHING_EDITED
FAILED, NOT_RUN, OUTDATED = CheckState.FAILED, CheckState.NOT_RUN, CheckState.OUTDATED
EDIT, GREEN = "src/cart.py", ("make test", "3 passed in 0.1s")
RED = ("make test", "1 failed in 0.1s", 2)


def state(home, *steps, check="make test", line="git commit -m x", session="s1"):
    """A step is the path of an edit, or a command with its output and exit code."""
    log = Log(home, session).user("Fix it.")
    for step in steps:
        log.edit(step) if isinstance(step, str) else log.run(*step)
    call = Call("", "Bash", Action.RUN, Outcome.NO_RESULT, line, folder="/work/shop")
    commit = next(command for command in split(line) if "commit" in command.words)
    return Work(log.store()).before_command(check, call, commit).state


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([EDIT], NOT_RUN),
        ([EDIT, GREEN], MET),
        ([GREEN, EDIT], OUTDATED),
        ([EDIT, RED], FAILED),
        ([EDIT, GREEN, RED], FAILED),
        ([EDIT, RED, GREEN], MET),
        (["README.md"], NOTHING),
        ([EDIT, GREEN, "docs/guide.md", "/tmp/try.py", "logo.svg", ".vscode/settings.json"], MET),
        ([GREEN, "tests/test_cart.py"], OUTDATED),
        ([GREEN, "rates.yaml"], OUTDATED),
        ([GREEN, "Makefile"], OUTDATED),
        ([GREEN, ("sed -i s/a/b/ src/cart.py",)], OUTDATED),
        ([GREEN, ("rm src/old.py",)], OUTDATED),
        ([GREEN, "src/probe.py", ("rm src/probe.py",)], MET),
        ([GREEN, ("git pull --rebase", "Fast-forward")], OUTDATED),
        ([EDIT, GREEN, ("git checkout -b fix",), ("git stash",), ("git stash pop",)], MET),
        ([GREEN, ".claude/worktrees/other/src/cart.py"], MET),
        ([EDIT, ("make test | tail", "1 failed in 0.1s")], FAILED),
        ([EDIT, ("make test | tail -1", "done")], UNKNOWN),
        ([EDIT, GREEN, ("make test | wc -l", "12")], MET),
        ([EDIT, ("make test", "", 124)], UNKNOWN),
        ([EDIT, ("make lint",), ("echo make test",), ("make -n test",)], NOT_RUN),
        ([EDIT, ("make test-unit", "3 passed in 0.1s")], NOT_RUN),
        ([EDIT, ("make ci",)], UNKNOWN),
        ([EDIT, ("cd /work/other && make test",)], NOT_RUN),
        ([EDIT, ("cd /work/shop/api && make test",), ("cd $D && make test",)], MET),
        ([GREEN, ("sed -i s/a/b/ Makefile",)], OUTDATED),
        ([EDIT, ("git commit -m a | tail -1", "1 file changed")], UNKNOWN),
        ([EDIT, ("git commit -m a", "1 file changed")], NOT_RUN),
        ([("git pull", "Fast-forward"), "README.md"], NOTHING),
        ([GREEN, ("git checkout main",), ("git pull", "Fast-forward")], MET),
        ([EDIT, ("git commit -m a", "<persisted-output>")], UNKNOWN),
    ],
)
def test_what_came_before_the_commit(home, steps, expected):
    assert state(home, *steps) is expected


@pytest.mark.parametrize(
    ("check", "run", "expected"),
    [
        ("pytest", ("uv run python -m pytest -x",), MET),
        ("uv run pytest -q", ("pytest",), MET),
        ("pytest tests", ("pytest",), MET),
        ("pytest", ("pytest tests/test_cart.py",), NOT_RUN),
        ("pytest", ("pytest --collect-only",), NOT_RUN),
        ("pytest", ("make test",), UNKNOWN),
        ("npm test", ("cd web && npm run test",), MET),
        ("ruff format --check", ("ruff format",), NOT_RUN),
        ("./scripts/validate.sh", ("bash scripts/validate.sh",), MET),
        ("python tools/validate.py", ("python3 tools/other.py",), NOT_RUN),
        ("git diff --check", ("git diff --check", "", 2), FAILED),
        ("make lint && make test", ("make test",), NOT_RUN),
        ("make lint && make test", ("make lint test",), MET),
    ],
)
def test_which_commands_are_runs_of_the_check(home, check, run, expected):
    assert state(home, EDIT, run, check=check) is expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("make test && git add -A && git commit -m x", MET),
        ('make test && git commit -m "$(cat <<EOF\nWhy\nEOF\n)"', MET),
        ("set -e\nmake test\ngit commit -m x", MET),
        ("make test || exit 1; git commit -m x", MET),
        ("if make test; then git commit -m x; fi", MET),
        ("make test; git commit -m x", CheckState.NOT_AWAITED),
        ("make test | tail && git commit -m x", CheckState.NOT_AWAITED),
        ("make test || true && git commit -m x", CheckState.NOT_AWAITED),
        ("make test && sed -i s/a/b/ src/cart.py && git commit -am x", OUTDATED),
        ("git commit -m x && make test", NOT_RUN),
        ("git commit -m 'make test && more'", NOT_RUN),
        ("cd /work/other && git commit -m x", UNKNOWN),
        ("git -C /work/other commit -m x", UNKNOWN),
    ],
)
def test_a_check_on_the_same_line(home, line, expected):
    assert state(home, EDIT, line=line) is expected


def test_an_edit_that_the_check_cannot_read_does_not_matter(home):
    assert state(home, "site.css", ".coderabbit.yaml", check="pnpm typecheck") is NOTHING
    assert state(home, "site.css", check="pnpm build", session="s2") is NOT_RUN


def test_a_filter_that_hides_every_passing_package_is_no_failure(home):
    run = "go test ./... | grep -v ^ok", "?   \tshop/cmd\t[no test files]"
    assert state(home, "cart.go", run, check="go test ./...") is UNKNOWN


def test_it_is_unmet_exactly_when_no_pass_follows_the_last_edit_or_failure(home):
    dice = random.Random(17)
    for number in range(25):
        steps = dice.choices([EDIT, GREEN, RED, "notes.md", ("ls",)], k=dice.randint(1, 6))
        last = next((step for step in reversed(steps) if step in (EDIT, GREEN, RED)), GREEN)
        assert state(home, *steps, session=f"s{number}").unmet == (last != GREEN), steps
