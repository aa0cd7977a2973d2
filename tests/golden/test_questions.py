from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.errors import MusterError
from muster.golden.questions import GOLDEN_FILE, GoldenQuestion, Tier, golden_file, load_questions

TWO = """\
# Billing
[[question]]
id = "cutover"
question = "When is the cut-over?"
answer = "14 January"  # agreed with finance
tier = "index"
expires = 2027-01-15

# Staging
[[question]]
id = "port"
question = "Which port?"
answer = [8443, "https"]
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "_eval").mkdir(exist_ok=True)
        (tmp_path / GOLDEN_FILE).write_bytes(text.encode(encoding))
        return tmp_path

    return save


def test_a_file_reads_the_same_however_it_was_saved(saved):
    clean = load_questions(saved(TWO))
    assert (clean[0].tier, clean[0].expires) == (Tier.INDEX, date(2027, 1, 15))
    assert (clean[1].tier, clean[1].answer) == (Tier.SEARCH, ("8443", "https"))
    typed = TWO.replace("[[question]]", "[[ Question ]]").replace('tier = "index"', 'Tier="Index"')
    assert load_questions(saved(typed.replace("\n", "\r\n"), "utf-16")) == clean


def test_an_unquoted_version_keeps_its_digits(saved):
    (question,) = load_questions(saved('[[question]]\nquestion = "Which Python?"\nanswer = 3.10'))
    assert (question.id, question.answer) == ("python", ("3.10",))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("expires", "expirs", r":7: unknown key 'expirs'\nDid you mean expires"),
        ('"index"', '"indx"', r":6: tier cannot be 'indx'\nDid you mean index"),
        ("2027-01-15", '"03/04/2027"', r":7: expires is '03/04/2027'"),
        ('"port"', '"Cutover"', r":11: the id 'Cutover' is used twice"),
        ('[8443, "https"]', '""', r":10: each answer needs a word"),
        ('"Which port?"', "“Which port?”", r":12: not valid TOML.*\n.*curly"),
        ("[[question]]", "[[questions]]", r":2: 'questions' is not a list of questions"),
    ],
)
def test_a_mistake_is_named_with_its_line(saved, old, new, message):
    with pytest.raises(MusterError, match=message):
        load_questions(saved(TWO.replace(old, new)))


def test_an_edit_touches_only_its_own_lines(saved):
    file = golden_file(saved(TWO))
    assert file.setting("cutover", answer=("21 January",)).text == TWO.replace("14 J", "21 J")
    assert file.without("cutover").text == "# Billing\n" + TWO[TWO.index("# Staging") :]


def test_a_layout_that_cannot_be_spliced_is_refused(saved):
    file = golden_file(saved('question = [{id = "a", question = "Who?", answer = "Ana"}]'))
    with pytest.raises(MusterError, match="by hand"):
        file.without("a")
    with pytest.raises(MusterError, match="by hand"):
        file.adding(GoldenQuestion(question="Where?", answer=("Oslo",)))


def test_a_question_is_good_through_the_day_it_expires(saved):
    question = load_questions(saved(TWO))[0]
    assert not question.expired(date(2027, 1, 15))
    assert question.expired(date(2027, 1, 16))


@pytest.mark.parametrize(
    ("text", "past"),
    [
        ("What was the cut-over date before it moved?", True),
        ("Who owned billing before Ana?", True),
        ("What is the previous port?", True),
        ("When is the cut-over?", False),
        ("What must be signed before the cut-over?", False),
        ("Which tool is used to deploy?", False),
    ],
)
def test_the_wording_says_whether_a_question_is_about_the_past(text, past):
    assert GoldenQuestion(question=text, answer=("x",)).about_the_past is past
    assert GoldenQuestion(question=text, answer=("x",), past=not past).about_the_past is not past


@given(text=st.text(st.characters(exclude_categories=["Cs"]), max_size=40))
def test_any_text_survives_being_added_and_removal_restores_the_file(saved, text):
    added = golden_file(saved(TWO)).adding(
        GoldenQuestion(id="port", question=f"Q{text}", answer=(f"a{text}",))
    )
    assert (added.questions[2].id, added.questions[2].question) == ("port-2", f"Q{text}")
    assert added.without("port-2").text == TWO
