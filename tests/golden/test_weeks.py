"""Six weeks of a vault's life, through the commands and the review."""

import pytest

from muster.base.git import git
from muster.review.eval import candidates_items as golden_candidates
from muster.review.eval import questions_items as eval_questions
from muster.review.eval import tiers_items as eval_tiers
from muster.review.item import Urgency
from muster.review.notes import inbox_items
from muster.review.notes import no_echo_items as inbox_no_echo
from support.billing_vault import WEBSITE, ask, billing_vault, press, rewrite, shown, text_of

KINDS = (inbox_no_echo, inbox_items, eval_tiers, eval_questions)


@pytest.mark.parametrize("under_git", [True, False])
def test_the_review_names_the_tier_and_the_cause(home, clock, muster, under_git):
    vault = billing_vault(home)
    ask(vault, "cutover", "When is the billing cut-over?", "14 Jan", "index", expires="2027-01-15")
    ask(vault, "launch", "When does the new website launch?", "8 February", "index")
    ask(vault, "port", "Which port does billing staging use?", "8080", "search")
    ask(vault, "old-port", "What was the billing staging port in December?", "8080", "deep")
    if under_git:
        git(vault.root, "init")
        git(vault.root, "add", ".")
        git(vault.root, "commit", "-m", "Notes")

    def night(days_later=1):
        clock.advance(days=days_later)
        muster("night", "--only", "route,regenerate,eval,commit")
        return {
            item.title: item
            for kind in KINDS
            for item in kind.KIND.items(home)
            if item.urgency < Urgency.NONE
        }

    def table():
        return [" ".join(line.text.split()) for line in eval_tiers.KIND.overview(home)[1:]]

    # Week 1: a fact is filed, and becomes a question.
    muster("capture", "billing retries a failed charge 3 times")
    assert night() == {}
    press(golden_candidates.KIND.items(home)[0], "y")
    assert night() == {}
    assert table() == ["index 2/2 0 0 ▇▇", "search 2/2 0 0 ▇▇", "deep 1/1 0 0 ▇▇"]

    # Week 2: a fact supersedes a Now line, so a question is out of date. History passes only deep.
    muster("capture", "billing staging moved to port 9443")
    press(night(6)["billing staging moved to port 9443"], "r").options[0].run()
    (fall,) = night().values()
    assert fall.title == "search test fell from 2/2 to 2/3"  # with the replaced line's question
    assert "replaced (projects/Billing API.history.md:4): the question is out of date" in shown(
        fall
    )
    muster("golden", "answer", "port", "9443")
    assert night() == {}

    # Week 4: an answer expires, which is no miss and no fall.
    (expired,) = night(16).values()
    assert expired.title == "expired: When is the billing cut-over?"
    assert table()[0] == "index 1/1 0 1 ▇▇▇▇▇▇"
    press(expired, "x")

    # Week 6: an index row rots, and nobody looks for three nights.
    rewrite(vault, WEBSITE, "## Now\n", "## Now\n- Fixing the footer (as of 2027-01-25)\n")
    assert list(night(10)) == list(night()) == ["index test fell from 1/1 to 0/1"]
    fall, missed = night().values()
    assert missed.title == "missed 3 nights: When does the new website launch?"
    assert f"The answer is at {WEBSITE}:8, but its index row" in shown(fall)
    assert "Fixing the footer" in shown(missed)
    assert table() == [
        "index 0/1 0 0 ▇▇▇▇▇▇▁▁▁",
        "search 3/3 0 0 ▇▇▇▅▇▇▇▇▇",
        "deep 1/1 0 0 ▇▇▇▇▇▇▇▇▇",
    ]

    rewrite(vault, WEBSITE, "- Fixing the footer (as of 2027-01-25)\n", "")
    assert night() == {}
    assert table()[0].startswith("index 1/1 +1")
    assert text_of(vault, "projects/Billing API.md").count("failed charge") == 1
    assert (vault.root / ".git").exists() == under_git
    if under_git:
        assert "failed charge" in git(vault.root, "show", "HEAD:projects/Billing API.md")
