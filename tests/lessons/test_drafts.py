"""With no model, a draft names the project's own check or file, or is left blank."""

import random

import pytest

from muster.ledger.changing import pending
from muster.lessons.check_names import checks_in
from muster.lessons.drafts import draft_from_claim
from support.ledgers import Project
from support.logs import Log


@pytest.fixture
def log(home, clock):
    return Log(home, "monday", Project(home).folder).user("Round the totals")


def drafted(home, log):
    return draft_from_claim(home, log.mine()[0].id)


@pytest.mark.parametrize(
    ("line", "name", "narrowed"),
    [
        ("cd api && uv run pytest -q 2>&1 | tail", "uv run pytest", False),
        ("uv run pytest tests/test_cart.py -k total", "uv run pytest", True),
        ("go test ./... -count=1 -timeout 300s", "go test ./...", False),
        ("pnpm --filter web lint", "pnpm --filter web lint", False),
        ("mise run test:ci", "mise run test:ci", False),
        ("dotnet build -v q", "dotnet build", False),
        ("npx eslint src/cart.ts", "npx eslint", True),
        (
            "go run ./cmd/shop sync --token abc https://shop.example",
            "go run ./cmd/shop sync",
            False,
        ),
    ],
)
def test_a_check_is_spelt_as_it_was_run_without_the_values_of_one_run(line, name, narrowed):
    assert [(one.name, one.narrowed) for one in checks_in(line)] == [(name, narrowed)]


@pytest.mark.parametrize("line", ["/tmp/build/shop sync", "git status", "ls src", "echo 'open"])
def test_what_checks_nothing_or_lives_on_one_machine_has_no_name(line):
    assert checks_in(line) == []


def test_no_spelling_holds_a_place_an_address_or_anything_to_quote():
    rng = random.Random(7)
    starts = ["pytest", "uv run pytest", "go run", "pnpm", "make lint", "./run.sh", "cd"]
    rest = ["/home/me/x", "~/x", "../x", "https://a.example/b", "$KEY", "'a b'", "'`'", "C:\\\\x"]
    rest += ["build", "-v", "--filter", "src/a.py", "--out=/tmp/x", "&&", "pytest", "8012"]
    lines = [" ".join([rng.choice(starts), *rng.sample(rest, 3)]) for _ in range(500)]
    spelt = {f"{one.name} {one.folder}" for line in lines for one in checks_in(line)}
    assert len(spelt) > 10
    unfit = (" /", "=/", "~", "..", "://", "$", "`", "a b ", "C:", "8012")
    assert [name for name in spelt if any(part in name for part in unfit)] == []


def test_a_check_that_runs_in_a_folder_says_so(home, log):
    log.edit("web/menu.ts").say("Fixed.").user("Still broken\n$ cd web && pnpm build\nError: gone")
    assert "run `pnpm build` in `web/` after" in drafted(home, log).proposal.lesson.instead


def test_the_command_in_the_persons_paste_is_named(home, log):
    log.edit("src/pay/total.py").run("pytest tests/test_total.py", "2 passed").say("Fixed.")
    log.user("still failing\n❯ make test-e2e\nFAILED tests/e2e.py::test_pay\nError: off by a cent")
    proposal = drafted(home, log).proposal
    assert list(proposal.lesson.fields.values()) == [
        "about to report that a change under `src/pay/` is done",
        "call it done after only part of `pytest`, without running `make test-e2e`",
        "run `make test-e2e` after the last edit, and report its result",
    ]
    assert (proposal.cues.paths, proposal.cues.commands) == (("src/pay/*.py",), ())


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        (
            "Still broken:\n```\npnpm --filter web build\nError: gone",
            "pnpm --filter web build",
        ),
        ("still broken\n$ go run . \\\n  sync --all\nerror: refused", "go run . sync"),
        ("Still broken. I installed it with\n$ npx shop install\nadded 3 packages", ""),
        ("make sure it works, it is still broken\nError: no module", ""),
    ],
)
def test_a_pasted_command_counts_when_an_error_follows_it(home, log, reply, named):
    draft = drafted(home, log.edit("src/total.ts").say("Fixed.").user(reply))
    assert draft.proposal.lesson.instead.split("`")[1:2] == ([named] if named else [])


def test_a_red_pipeline_names_the_check_that_showed_the_fault_again(home, log):
    log.edit("src/total.py").say("Fixed.").user("CI is still failing")
    log.run("just test", "4 passed").run("just lint", "E501", code=1).edit("src/total.py")
    draft = drafted(home, log.run("just lint", "ok").say("Fixed the long line."))
    assert draft.proposal.lesson.dont == "call it done without running `just lint`"


def lint_complaint(log):
    log.say("Fixed.").user("lint is still failing").run("just lint", "E501 too long", code=1)
    return log.edit("src/total.py").run("just lint", "ok").say("Fixed the lint error.")


def test_the_check_that_the_fix_ran_is_named(home, log):
    log.edit("src/total.py").run("just test", "4 passed")
    dont = drafted(home, lint_complaint(log)).proposal.lesson.dont
    assert dont == "call it done after `just test`, without running `just lint`"


def test_a_run_from_before_the_last_edit_is_told_apart(home, log):
    log.edit("src/total.py").run("just lint", "ok").edit("src/total.py")
    dont = drafted(home, lint_complaint(log)).proposal.lesson.dont
    assert dont == "rely on a run of `just lint` from before the last edit"


@pytest.mark.parametrize("then", ["README.md", "/tmp/scratch.py"])
def test_a_check_that_did_run_is_never_called_missing(home, log, then):
    log.edit("src/total.py").run("just lint", "ok").edit(then)
    assert drafted(home, lint_complaint(log)).is_blank


def test_a_file_that_was_left_out_is_named(home, log):
    log.edit("src/total.py").say("Fixed.").user("Still broken, you forgot docs/api.yaml again")
    log.edit("docs/api.yaml").say("Done.")
    assert "`docs/api.yaml` must change too" in drafted(home, log).proposal.lesson.instead


@pytest.mark.parametrize("looked", [False, True])
def test_a_deploy_that_nobody_looked_at_names_its_command(home, log, looked):
    log.edit("src/page.tsx").run("pnpm run deploy", "Deployed to production")
    if looked:
        log.run("curl -sI https://shop.example.com", "HTTP/2 200")
    draft = drafted(home, log.say("The fix is live!").user("still a 404 for me"))
    assert ("after `pnpm run deploy`, request" in draft.proposal.lesson.instead) is not looked


def test_a_failure_behind_a_pipe_names_its_check(home, log):
    log.edit("src/total.py").run("uv run pytest | tail", "1 failed, 3 passed in 0.2s")
    lesson = drafted(home, log.say("All tests pass.")).proposal.lesson
    assert "output of `uv run pytest` shows otherwise" in lesson.dont


def test_the_command_queues_nothing_when_there_is_nothing_specific(home, log, muster):
    turn = log.edit("web/Menu.tsx").say("Fixed, it works now.").user("It's still broken").mine()[0]
    result = muster("ledger", "draft", turn.id, "--json")
    assert (result.json, pending(home)) == ({"id": "", "similar": []}, [])
    assert "nothing was drafted" in result.stderr
