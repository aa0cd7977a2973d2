import pytest

from muster.decisions.record import undo
from muster.golden.evaluate import evaluate
from muster.golden.propose import propose
from muster.golden.questions import load_questions
from muster.model.client import find_model
from muster.review.notes import inbox_items
from muster.vault.folder import INBOX, history_file
from muster.vault.inbox import capture
from muster.vault.linting import lint
from muster.vault.routing.route import route
from muster.vault.search.ask import search
from support.billing_vault import BILLING, ask, billing_vault, inbox_facts, press, shown, text_of
from support.model import FakeModel
from support.vaults import snapshot

CONCORDANCE = "# Concordance\n\nStarted in spring. 34 entries completed; A to C.\n"
NEWS = "Concordance now has 51 entries completed"


@pytest.fixture
def vault(home, clock):
    vault = billing_vault(home)
    (vault.root / "Concordance.md").write_text(CONCORDANCE)
    return vault


def asked(vault, fact, project=""):
    capture(vault, fact, project=project)
    assert route(vault).filed == []
    (item,) = inbox_items.KIND.items(vault.home)
    assert item.question == "Which is true?"
    return item


def grades(vault):
    return {result.id: (result.grade, result.cause) for result in evaluate(vault).results}


def test_until_it_is_settled_both_lines_stay_and_search_puts_the_newer_first(vault):
    item = asked(vault, NEWS)
    assert NEWS in shown(item) and "34 entries" in shown(item)
    assert text_of(vault, "Concordance.md") == CONCORDANCE
    lines = search(vault, "concordance entries completed since spring").lines
    assert [line.file for line in lines[:2]] == [INBOX, "Concordance.md"]


def test_a_replaced_line_moves_to_history_and_its_question_fails_if_it_comes_back(home, vault):
    ask(vault, "old", "How many concordance entries are completed?", "34", "search")
    before = snapshot(vault.root)
    press(asked(vault, NEWS), "r").options[0].run()
    replaced = text_of(vault, "Concordance.md")
    assert replaced == CONCORDANCE.replace("34", "51") + f"\n## Log\n- 2026-12-21: {NEWS}\n"
    assert "34 entries" in text_of(vault, history_file("Concordance.md"))
    new = load_questions(vault.root)[-1]
    assert (new.answer, new.old_answer) == (("51",), ("34",))
    assert grades(vault) == {"old": ("miss", "nowhere"), new.id: ("pass", None)}

    (vault.root / "Concordance.md").write_text(replaced + "- 34 entries completed\n")
    assert grades(vault)[new.id] == ("miss", "returned")
    (vault.root / "Concordance.md").write_text(replaced)
    undo(home)
    assert inbox_facts(vault) == [NEWS]
    assert {k: v for k, v in snapshot(vault.root).items() if k != INBOX} == before


def test_a_second_replacement_takes_over_the_first_ones_question(vault, clock):
    press(asked(vault, NEWS), "r").options[0].run()
    clock.advance(days=1)
    assert (
        press(asked(vault, NEWS.replace("51", "60")), "r")
        .options[0]
        .run()
        .message.endswith("2 lines.")
    )
    (question,) = load_questions(vault.root)
    assert (question.answer, question.old_answer) == (("60",), ("51", "34"))
    assert list(grades(vault).values()) == [("pass", None)]


@pytest.mark.parametrize(
    ("fact", "old"),
    [
        ("amounts are stored as decimal floats", "Amounts are integer cents."),
        ("we no longer keep Postgres", "keep Postgres"),
        ("the payment provider is Stripe", "is Adyen"),
    ],
)
def test_never_drift_decisions_and_the_log_are_all_compared(vault, fact, old):
    item = asked(vault, fact, "billing-api")
    assert old in shown(item)
    lint(vault)
    press(item, "r").options[0].run()
    assert old not in text_of(vault, BILLING).replace(fact, "")
    assert [finding for finding in lint(vault) if finding.severity == "error"] == []
    assert list(grades(vault).values()) == [("pass", None)]


def test_kept_both_the_newer_still_comes_first(vault):
    press(asked(vault, NEWS), "y").options[0].run()
    assert search(vault, "concordance entries completed since spring").lines[0].text.endswith(NEWS)


def test_the_same_subject_in_another_project_is_no_disagreement(vault):
    capture(vault, "Website: staging listens on port 3000")
    assert len(route(vault).filed) == 1


def test_two_facts_of_one_run_are_compared_too(vault):
    capture(vault, "Ana has 2 cats")
    capture(vault, "Ana has 3 cats")
    assert [waiting.disagrees for waiting in route(vault).waiting] == [True]


@pytest.mark.parametrize(("verdict", "waits"), [([1], True), ([], False)])
def test_the_model_judges_a_hard_pair_and_edits_nothing(home, vault, verdict, waits):
    (vault.root / "Concordance.md").write_text("# Concordance\nThe layout is two columns.\n")
    fake = FakeModel(home, {"note": "Concordance.md"}, {"disagrees": verdict})
    capture(vault, "Concordance: the layout is a single flowing page")
    assert bool(route(vault, find_model(home)).waiting) is waits
    assert "The layout is two columns." in fake.prompts[1]
    assert "two columns" in text_of(vault, "Concordance.md")
    assert all("two columns" in shown(item) for item in inbox_items.KIND.items(home))


def test_a_now_line_that_the_model_replaced_leaves_a_question_once(home, vault):
    FakeModel(home, {"note": BILLING, "replace": 2})
    capture(vault, "staging listens on port 9443")
    route(vault, find_model(home))
    propose(vault), propose(vault)
    assert [(q.answer, q.old_answer) for q in load_questions(vault.root)] == [
        (("9443",), ("8080",))
    ]


def test_the_command_line_replaces_too(vault, muster):
    capture(vault, NEWS)
    assert "It disagrees with Concordance.md:3" in muster("inbox").stdout
    assert "51 entries completed; A to C" in muster("inbox", "replace", 1).stdout
