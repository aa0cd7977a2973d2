import pytest

from muster.base.change import apply_all
from muster.golden.evaluate import evaluate
from muster.golden.questions import Tier
from muster.golden.trends import read_record
from muster.model.client import find_model
from muster.vault.folder import INBOX, history_file
from muster.vault.inbox import capture
from muster.vault.indexes import plan_indexes
from support.billing_vault import ANA, BILLING, ask, billing_vault, rewrite
from support.model import FakeModel

CUTOVER = "When is the billing cut-over?"


@pytest.fixture
def vault(home, clock):
    vault = billing_vault(home)
    history = "# Billing API: history\n## Replaced on 2026-12-20\n- Cut-over is 7 January\n"
    (vault.root / history_file(BILLING)).write_text(history)
    return vault


@pytest.mark.parametrize(
    ("question", "answer", "passes"),
    [
        (CUTOVER, "Jan 14th", ["index", "search", "deep"]),
        ("Which payment provider does billing use?", "adyen", ["search", "deep"]),
        ("Which city is the Postgres adviser in?", "Lisbon", ["deep"]),
        ("What was the cut-over date before?", "7 January", ["deep"]),
        (CUTOVER, "7 January", []),
        (CUTOVER, "20 December", []),
        ("As of when is the billing cut-over planned?", "20 December", ["index", "search", "deep"]),
        ("Which port does billing staging use?", "808", []),
    ],
)
def test_each_tier_reads_only_what_it_may(vault, question, answer, passes):
    for tier in Tier:
        ask(vault, tier, question, answer, tier)
    assert [r.tier for r in evaluate(vault).results if r.grade == "pass"] == passes


def test_the_index_tier_reads_three_rows(vault):
    for number in range(3):
        note = f"---\ntype: task\nstatus: active\n---\n## Now\n- Invoices queue audit {number}\n"
        (vault.root / f"Audit {number}.md").write_text(note)
    ask(vault, "q", "When is the invoices queue audit?", "14 January", "index")
    (result,) = evaluate(vault).results
    assert len(result.retrieved) == 3
    assert "not among the best 3" in result.why


@pytest.mark.parametrize(
    ("question", "answer", "tier", "cause", "place", "why"),
    [
        ("Billing staging port?", "8080", "index", "unreachable", (BILLING, 10), "its index row"),
        ("Who advised on Postgres?", "Lisbon", "search", "unreachable", (ANA, 6), "pointed to"),
        ("Billing on-call?", "Priya", "index", "unreachable", (INBOX, 1), "not been filed"),
        (CUTOVER, "7 January", "deep", "nowhere", (BILLING, 9), "was replaced"),
        (CUTOVER, "9 March", "search", "nowhere", (BILLING, 9), "out of date"),
        (CUTOVER, "2026-12-20", "search", "nowhere", (BILLING, 9), "out of date"),
        ("How many kettles are there?", "14", "search", "nowhere", ("", 0), "out of date"),
    ],
)
def test_a_miss_has_a_cause(vault, question, answer, tier, cause, place, why):
    capture(vault, "Priya carries the pager")
    ask(vault, "q", question, answer, tier)
    (result,) = evaluate(vault).results
    assert (result.grade, result.cause, (result.file, result.line)) == ("miss", cause, place)
    assert why in result.why


def test_a_waiting_inbox_line_is_found_and_hides_no_note(vault):
    capture(vault, "the billing cut-over rehearsal is on 9 January")
    ask(vault, "new", "When is the billing cut-over rehearsal?", "9 January", "search")
    ask(vault, "old", CUTOVER, "14 January", "search")
    assert [(r.grade, r.file) for r in evaluate(vault).results] == [
        ("pass", INBOX),
        ("pass", BILLING),
    ]


def test_an_index_that_is_behind_misses_and_says_so(vault):
    apply_all(plan_indexes(vault).changes)
    rewrite(vault, BILLING, "14 January", "21 January")
    ask(vault, "q", CUTOVER, "21 January", "index")
    assert "run `muster index`" in evaluate(vault).results[0].why


def test_the_eval_cannot_find_its_own_answers_and_writes_nothing(vault):
    ask(vault, "q", "What is the zebra password hint?", "marmalade", "deep")
    for folder in ("_eval", "_reports"):
        (vault.root / folder).mkdir(exist_ok=True)
        (vault.root / folder / "last.md").write_text("The zebra password hint is marmalade.")
    files = sorted(vault.root.rglob("*"))
    assert evaluate(vault).results[0].cause == "nowhere"
    assert sorted(vault.root.rglob("*")) == files


def test_expired_is_never_a_miss(vault):
    ask(vault, "q", CUTOVER, "wrong", "index", expires="2026-12-20")
    score = evaluate(vault).score(Tier.INDEX)
    assert (score.passed, score.missed, score.expired) == (0, 0, 1)


def test_the_model_sees_only_its_tier_and_never_the_answer(home, vault):
    fake = FakeModel(home, {"answer": None}, {"answer": "It is 8080."})
    for tier in ("index", "search"):
        ask(vault, tier, "Which port does billing staging use?", [8080, "eighty-eighty"], tier)
    run = evaluate(vault, find_model(home))
    assert (run.grader, [r.grade for r in run.results]) == ("model fake", ["miss", "pass"])
    assert ["8080" in prompt for prompt in fake.prompts] == [False, True]
    assert not any(text in fake.prompts[1] for text in ("eighty", "Lisbon", "7 January"))


@pytest.mark.parametrize("reply", ["14 January", {"answer": "14 January, or " * 40}])
def test_a_bad_reply_is_neither_a_pass_nor_a_miss(home, vault, reply):
    FakeModel(home, reply)
    ask(vault, "q", CUTOVER, "14 January", "search")
    run = evaluate(vault, find_model(home))
    assert (run.results[0].grade, len(run.failures)) == ("ungraded", 1)


def test_a_trend_has_a_fixed_scale_and_one_grader(home, vault, clock):
    FakeModel(home, {"answer": None})
    ask(vault, "date", CUTOVER, "14 January", "search")
    ask(vault, "port", "Which port does billing staging use?", "8080", "search")
    evaluate(vault)
    clock.advance(days=1)
    evaluate(vault, find_model(home))
    assert read_record(vault).trend(Tier.SEARCH) == "▁"
    clock.advance(days=1)
    rewrite(vault, BILLING, "8080", "9443")
    evaluate(vault)
    evaluate(vault)
    record = read_record(vault)
    assert (record.trend(Tier.SEARCH), record.trend(Tier.DEEP)) == ("▇▄", "··")
    assert [record.nights_missed(result) for result in record.results.values()] == [0, 1]
