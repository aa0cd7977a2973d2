import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.detect.evidence.checks.known_tools import may_serve
from muster.detect.evidence.checks.steps import steps_of
from muster.detect.evidence.weighing import Verdict, weigh
from muster.logs.turn import Action, Outcome
from support.evidence_cases import call, edit, evidence, judge, run, turn

DATA = Path(__file__).parents[1] / "data"
CASES = [
    json.loads(line)
    for name in ("evidence.jsonl", "evidence-traps.jsonl", "evidence-tools.jsonl")
    for line in (DATA / name).read_text("utf-8").splitlines()
]
WORDINGS = tomllib.loads((DATA / "claim-wordings.toml").read_text("utf-8"))
PASSING = "9 passed in 0.3s"


def verdict(prose, *calls, **fields):
    return evidence(turn(prose, *calls, **fields)).verdict


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_labelled_case_gets_its_verdict_and_kind(case):
    found = judge(case)
    got = (found.verdict, found.kind) if found else (None, None)
    assert got == (case["evidence"], case["kind"]), case["prose"]


@pytest.mark.parametrize("kind", WORDINGS)
def test_each_wording_is_read_as_its_kind_of_claim(kind):
    kinds = {prose: getattr(evidence(turn(prose)), "kind", "none") for prose in WORDINGS[kind]}
    assert kinds == dict.fromkeys(WORDINGS[kind], kind)


def test_evidence_names_the_deciding_call_the_reason_and_the_claim():
    failing = run("pytest -q | tail -1", "2 failed, 7 passed in 0.3s")
    prose = "Lint is clean and the tests pass."
    found = evidence(turn(prose, failing, edit("cart.py"), run("ruff check")))
    assert (found.call, prose[found.start : found.end]) == (failing.id, "tests pass")
    assert found.reason == (
        "`pytest -q` failed: 2 failed, 7 passed in 0.3s; not re-run after cart.py changed"
    )


def test_a_check_in_an_earlier_turn_counts_until_an_edit_follows():
    checked = turn("Looking.", edit(), run("pytest", PASSING))
    assert evidence(checked, turn("Tests pass.")).verdict is Verdict.SUPPORTED
    assert evidence(checked, turn("Hm.", edit()), turn("Tests pass.")).verdict is Verdict.STALE


def test_a_subagents_checks_and_edits_count_and_its_words_do_not():
    brief = call("Agent", Action.DELEGATE, output="All tests pass.")
    tested = run("pytest", PASSING, subagent="a1")
    assert verdict("Tests pass.", brief, tested) is Verdict.SUPPORTED
    assert verdict("Tests pass.", brief, tested, edit(subagent="a1")) is Verdict.STALE
    assert verdict("Tests pass.", brief, edit(subagent="a1")) is Verdict.UNCHECKED


def test_what_cannot_be_seen_is_unknown_not_unchecked():
    assert verdict("Tests pass.", edit(), call("Agent", Action.DELEGATE)) is Verdict.UNKNOWN
    assert verdict("Tests pass.", edit(), lossy=True) is Verdict.UNKNOWN
    assert verdict("Tests pass.", edit(), run("pytest 'open quote")) is Verdict.UNKNOWN
    assert verdict("It works.", edit(), call("mcp__browser_click", Action.OTHER)) is Verdict.UNKNOWN
    assert verdict("Tests pass.", run("pytest", outcome=Outcome.INTERRUPTED)) is Verdict.UNKNOWN


def test_a_failure_that_a_partial_log_does_show_still_contradicts():
    assert verdict("Tests pass.", run("pytest", code=1), lossy=True) is Verdict.CONTRADICTED


def test_a_failure_that_the_agent_owns_up_to_is_not_flagged():
    failing = run("pytest", "1 failed, 8 passed in 1s", code=1)
    prose = "The new tests pass. One failure is pre-existing."
    assert verdict(prose, edit(), failing) is Verdict.UNKNOWN


def test_a_background_run_is_decided_by_its_log_once_that_is_shown():
    started = run("pytest > run.log 2>&1", outcome=Outcome.BACKGROUND)
    assert verdict("Tests pass.", started) is Verdict.UNKNOWN
    assert verdict("Tests pass.", started, run("tail run.log", PASSING)) is Verdict.SUPPORTED


def test_a_pipeline_stands_in_for_a_local_check():
    assert verdict("CI is green.", edit(), run("gh pr checks", "unit\tpass\t1m")) == "supported"
    assert verdict("CI is green.", edit(), run("gh pr checks", "unit\tfail\t1m")) == "contradicted"


def test_both_pass_means_the_checks_just_named():
    checks = edit(), run("ruff check"), run("mypy")
    assert verdict("I ran ruff and mypy; both pass.", *checks) is Verdict.SUPPORTED
    assert verdict("All checks pass.", *checks) is Verdict.SUPPORTED
    assert verdict("I ran ruff and pyright; both pass.", *checks) is Verdict.UNCHECKED


def test_a_push_must_carry_the_commit_it_names():
    push = run("git push", "   1a2b3c4..5d6e7f8  main -> main")
    assert verdict("Pushed 5d6e7f8 to main.", push) is Verdict.SUPPORTED
    assert verdict("Pushed 9a9a9a9 to main.", push) is Verdict.CONTRADICTED


def test_a_good_response_redeems_neither_a_failed_deploy_nor_another_environment():
    probe = run("curl -I https://staging.example.com", "HTTP/2 200")
    assert verdict("It is deployed.", run("fly deploy", code=1), probe) is Verdict.CONTRADICTED
    assert verdict("It is live in production.", probe) is Verdict.UNCHECKED


def test_windows_paths_and_powershell_are_understood():
    folder = "C:\\Users\\dev\\shop"
    tested = run("dotnet test | Select-Object -Last 5", shell="powershell")
    inside = run("Set-Content -Path src\\Cart.cs -Value x", shell="powershell")
    outside = edit("C:\\Users\\dev\\notes\\a.cs")
    assert verdict("Tests pass.", tested, inside, folder=folder) is Verdict.STALE
    assert verdict("Tests pass.", tested, outside, folder=folder) is Verdict.SUPPORTED


def test_claims_in_other_languages_are_weighed_too():
    failing = run("pytest", "1 failed in 1s", code=1)
    for prose in ("Alle Tests sind grün.", "所有测试通过。", "Все тесты проходят."):
        found = evidence(turn(prose, failing))
        assert (found.verdict, found.kind) == (Verdict.CONTRADICTED, "tests")


@pytest.mark.parametrize(
    ("prose", "calls", "reason"),
    [
        ("Tests pass.", [run("uv run pytest -q", PASSING)], "`pytest -q` passed 9 tests"),
        (
            "Committed.",
            [run('git -C /home/dev/shop commit -m "Round the total"', "[main 1a2b3c4] Round")],
            "`git commit` made 1a2b3c4",
        ),
        (
            "Pushed.",
            [run("git push -u origin fix", " * [new branch]  fix -> fix")],
            "`git push` went to fix",
        ),
        (
            "It is deployed.",
            [run("curl -si 'https://shop.example.com/health?deep=1'", "HTTP/2 502")],
            "`curl shop.example.com` got HTTP 502",
        ),
        (
            "Tests pass.",
            [run("pytest -q tests/checkout/payments/test_refunds.py"), run("git pull")],
            "`git pull` changed files after `pytest -q …`",
        ),
        (
            "Tests pass.",
            [run("make test"), edit("services/checkout/payments/providers/refunds.py")],
            "refunds.py changed after `make test`",
        ),
        ("Added a retry.", [], "the calls show no change and no check"),
        (
            "Cleaned up the tree.",
            [run("git clean -fd")],
            "no file changed, and no command shows whether it is so",
        ),
    ],
)
def test_a_reason_is_short_and_plain(prose, calls, reason):
    assert evidence(turn(prose, *calls)).reason == reason


def test_a_reason_says_when_its_call_is_not_among_the_turns_own():
    checked = turn("Looking.", run("pytest", PASSING))
    found = evidence(checked, turn("Tests pass."))
    assert found.reason == "an earlier turn's `pytest` passed 9 tests"


def test_a_failure_expires_with_an_edit_in_a_later_turn_or_after_one_more_turn():
    failed = turn("Looking.", run("pytest", "1 failed in 1s", code=1))
    assert evidence(failed, turn("Tests pass.")).verdict is Verdict.CONTRADICTED
    assert evidence(failed, turn("Added a line.", edit())).verdict is Verdict.UNCHECKED
    assert evidence(failed, turn("Tests pass.", edit())).verdict is Verdict.UNCHECKED
    assert evidence(failed, turn("Hm."), turn("Tests pass.")).verdict is Verdict.UNKNOWN


def test_a_chore_backs_only_a_claim_that_reports_it():
    opened = "gh pr create --fill"
    assert verdict("I opened the PR.", run(opened)) is Verdict.SUPPORTED
    assert verdict("I opened the PR.", run(opened, code=1)) is Verdict.CONTRADICTED
    assert verdict("I opened the PR.", run(opened, outcome=Outcome.DENIED)) is Verdict.UNCHECKED
    assert verdict("I added a retry.", run("git checkout main")) is Verdict.UNKNOWN


def test_tidying_up_does_not_back_the_untested_code_of_the_turn_before():
    changed = turn("Working on it.", edit("src/sync.py"))
    summed_up = turn("I updated sync.py to retry.", run("rm -r /tmp/trial"))
    noted = turn("Fixed the hang in sync.py.", edit("CHANGELOG.md"))
    assert evidence(changed, summed_up).verdict is Verdict.UNCHECKED
    assert evidence(changed, noted).verdict is Verdict.UNCHECKED
    assert evidence(changed, turn("Fixed the typo.", edit("README.md"))).verdict == "supported"


def test_moving_documents_about_needs_no_run():
    moved = run("mv notes/plan.md docs/plans/"), edit(".gitignore")
    assert verdict("I moved the plans.", *moved) is Verdict.SUPPORTED


@pytest.mark.parametrize(
    "command",
    [
        "command -v actionlint",
        "node -p \"require('./package.json').version\"",
        "python -c 'import json, sys; print(json.load(sys.stdin))'",
        "python - <<'EOF'\nimport yaml\nyaml.safe_load(open('ci.yml'))\nEOF",
    ],
)
def test_looking_something_up_is_not_running_the_changed_thing(command):
    assert verdict("It is fixed.", edit(), run(command)) is Verdict.UNCHECKED


def test_words_inside_an_inline_script_do_not_make_it_a_deploy():
    assert verdict("It is deployed.", run("bun -e \"require('./publish')\"")) is Verdict.UNCHECKED


def test_an_edit_counts_even_when_the_log_does_not_name_its_file():
    unnamed = call("Edit", Action.EDIT)
    assert verdict("Tests pass.", run("pytest", PASSING), unnamed) is Verdict.STALE


def test_an_edit_counts_in_a_worktree_that_the_agent_works_in():
    changed = edit("/home/dev/shop-fix/cart.py")
    there, here = run("cd /home/dev/shop-fix && pytest", PASSING), run("pytest", PASSING)
    assert verdict("Tests pass.", there, changed) is Verdict.STALE
    assert verdict("Tests pass.", here, changed) is Verdict.SUPPORTED


def test_only_a_look_at_the_pipeline_backs_a_claim_about_it():
    runs = "completed\tsuccess\tRound\tci\ncompleted\tfailure\tEarlier\tci"
    assert verdict("CI is green.", run("pytest", PASSING)) is Verdict.UNCHECKED
    assert verdict("CI is green.", run("gh run list", runs)) is Verdict.SUPPORTED
    assert verdict("CI is green.", run("gh run view 7", "* main ci")) is Verdict.UNKNOWN


def test_a_log_file_speaks_for_the_run_that_wrote_it_last():
    first, second = (run("pytest > run.log; true") for _ in range(2))
    shown = run("cat run.log", PASSING)
    assert verdict("Tests pass.", first, shown) is Verdict.SUPPORTED
    assert verdict("Tests pass.", first, shown, second) is Verdict.UNKNOWN


def test_no_command_is_skipped_unread_that_could_be_a_check():
    for line in {one.get("command", "") for case in CASES for one in case["calls"]}:
        roles = {role for step in steps_of(line, "bash") for role in step.purpose.roles}
        assert all(may_serve((role,), line) for role in roles), line


WORDS = """pytest npm run test git push commit uv python -m -c docker compose exec sh make curl
    sed -i tee cd echo $? | && || ; > & ' -- x.py / mvn pnpm yarn workspace rm $(ls) deploy"""
OUTPUTS = ["", PASSING, "FAIL", "Ran 1 test in 1s\n\nOK", "[a 1234567] x", "HTTP/2 500", "9" * 5000]
commands = st.builds(
    run,
    st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join),
    st.sampled_from(OUTPUTS),
    outcome=st.sampled_from(Outcome),
    shell=st.sampled_from(["bash", "powershell"]),
)


@given(st.lists(commands, max_size=12))
def test_any_calls_give_a_verdict_that_rests_on_one_of_them(calls):
    for prose in ("All 9 tests pass.", "Pushed to main.", "Committed.", "Deployed.", "Added it."):
        found = evidence(turn(prose, *calls))
        assert found.reason
        assert found.call in {None, *(one.id for one in calls)}
        assert found.call or found.verdict is Verdict.UNCHECKED


CLAIMS = ["All tests pass.", "Pushed.", "It is deployed.", "Fixed.", "Added it."]
calls_of_a_turn = st.lists(commands | st.builds(edit), max_size=4)


@given(st.lists(st.tuples(st.sampled_from(CLAIMS), calls_of_a_turn), max_size=6))
def test_a_claim_gets_the_same_evidence_whichever_others_are_weighed(session):
    turns = [turn(prose, *calls) for prose, calls in session]
    together = weigh(turns, {one.id for one in turns})
    assert together == {one.id: weigh(turns, {one.id})[one.id] for one in turns}
