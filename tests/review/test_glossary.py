from muster.review.glossary import footnotes
from muster.review.item import Line, labelled, section


def explained(*sections, titles=()):
    return [line.text.split("  ")[0] for line in footnotes(sections, titles)]


def test_a_term_is_explained_once_wherever_muster_uses_it():
    card = section("As a clause", "refuted: unvalidated", "model-refuted: unvalidated")
    found = explained(card, titles=["What is wrong with this ledger?"])
    assert found == ["refuted", "unvalidated", "clause", "ledger"]


def test_the_persons_own_words_are_not_taken_for_terms():
    said = labelled("YOU", Line("the WHERE clause is wrong"))
    failure = section("What fails", "the pre-commit hook cannot read ledger.csv")
    assert explained(said, failure) == []


def test_a_card_says_how_its_accuracy_would_be_measured():
    assert explained(section("", "Accuracy of such flags: unmeasured")) == ["unmeasured"]
