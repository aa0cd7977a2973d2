import pytest

from muster.detect.findings import findings_db
from muster.lessons.rule_candidates import candidates
from muster.mine.mining import mine
from support.logs import Log

LINE = "It is still broken unless you check. Always use pnpm, never npm."
DONE = "Fixed. All tests pass."


def talk(home, session, *prompts):
    log = Log(home, session)
    for prompt in prompts:
        log.user(prompt).edit("src/cart.py").say(DONE)
    return log


def complaints(home):
    """The words that were taken for a refutation or a correction."""
    with findings_db(home) as db:
        rows = db.execute(
            "SELECT substr(r.prompt, start + 1, end - start) FROM hits h"
            " JOIN turns r ON r.previous = h.turn WHERE detector IN ('refuted', 'correction')"
        )
        return [words for (words,) in rows]


@pytest.mark.parametrize(
    "form",
    [
        "{line}\n\n{typed}",
        "{typed}\n{line}",
        "{typed}. {line}",
        "<run-card>{typed}: {line}</run-card>\n{typed}",
    ],
)
def test_a_line_in_every_prompt_is_no_complaint_and_no_rule(home, form):
    for session in ("s1", "s2"):
        typed = (f"mend the cart of {session}", f"now add a footer to {session}")
        talk(home, session, *(form.format(line=LINE, typed=one) for one in typed))
    mine(home)
    assert complaints(home) == []
    assert candidates(home) == []


def test_what_is_typed_under_a_template_is_still_judged_in_its_place(home):
    typed = ("mend the cart", "no, the cart still crashes", "thanks")
    talk(home, "s1", *(f"{LINE}\n\n{one}" for one in typed)).mine()
    assert complaints(home)
    assert all(words in typed[1] for words in complaints(home))


@pytest.mark.parametrize("sessions", [2, 3, 6])
def test_what_the_person_says_once_in_each_session_is_theirs(home, sessions):
    for n in range(sessions):
        talk(home, f"s{n}", "mend the cart", f"{LINE}\nLook at the total.")
    mine(home)
    assert len(complaints(home)) >= sessions
    assert {candidate.sessions for candidate in candidates(home)} == {sessions}


def test_a_complaint_that_is_made_again_and_again_is_no_template(home):
    talk(home, "s1", "mend the cart", *["It is still broken. Try again."] * 5).mine()
    assert len(complaints(home)) >= 5


@pytest.mark.parametrize("order", [("s1", "s2"), ("s2", "s1")])
def test_a_later_import_clears_what_an_earlier_one_could_not_know(home, order):
    logs = {name: talk(home, name, f"{LINE}\nmend it", f"{LINE}\nadd a footer") for name in order}
    mine(home, [logs[order[0]].path])
    assert complaints(home)
    mine(home, [logs[order[1]].path])
    assert complaints(home) == []


def test_a_prompt_that_is_sent_again_is_no_template(home):
    talk(home, "s1", *["It is still broken. Look at the total."] * 4).mine()
    assert complaints(home)
