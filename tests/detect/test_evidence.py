import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.detect.evidence import Verdict
from muster.history.turn import Action, Outcome
from support.evidence_cases import call, edit, evidence, judge, run, turn

DATA = Path(__file__).parent / "data"
CASES = [
    json.loads(line)
    for name in ("evidence.jsonl", "evidence-traps.jsonl")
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
        "`pytest -q` failed: 2 failed, 7 passed in 0.3s; not re-run after the edit to cart.py"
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
