import pytest

from muster.base.errors import MusterError
from muster.decisions.record import undo
from muster.review.clauses.rule_candidates_items import KIND
from muster.review.item import Urgency
from support.guard import press, submit, text_of
from support.logs import Log


def said(home, session, text, folder):
    Log(home, session, folder).user(text).say("Noted.").mine()


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "CLAUDE.md").write_bytes(b"# Shop\r\n")
    return tmp_path


def test_a_twice_seen_correction_is_promoted_while_a_once_seen_one_waits(home, shop, clock):
    said(home, "s1", "No, use pnpm, not npm. Never edit the lockfile by hand.", shop)
    said(home, "s2", "Don't use npm here, always pnpm.", shop)
    twice, once = KIND.items(home)
    assert (once.urgency, [choice.key for choice in once.choices]) == (Urgency.NONE, ["n", "o"])
    stop = submit(press(twice, "y"), rule="Use pnpm,\nnever npm.")
    assert "within its budget of 25,000" in text_of(stop.sections)
    assert (shop / "CLAUDE.md").read_bytes() == b"# Shop\r\n"
    stop.accept()
    written = (shop / "CLAUDE.md").read_bytes()
    assert written.startswith(b"# Shop\r\n")
    assert (
        f"\r\n- Use pnpm, never npm. (set {clock.now.astimezone().date()})\r\n".encode() in written
    )
    assert [item.id for item in KIND.items(home)] == [once.id]
    undo(home)
    assert (shop / "CLAUDE.md").read_bytes() == b"# Shop\r\n"
    assert len(KIND.items(home)) == 2


def test_what_was_said_in_several_projects_goes_to_the_persons_own_file(home, shop):
    said(home, "s1", "Never push to main.", shop)
    said(home, "s2", "Never push to main.", "/work/blog")
    file = press(KIND.items(home)[0], "y").fields[1]
    assert file.value == home.short(home.user / ".claude" / "CLAUDE.md")


def test_a_file_over_its_budget_is_said_to_be(home, shop, configure):
    configure("[context]\nalways_loaded_kb = 1")
    (shop / "CLAUDE.md").write_text("word " * 300)
    said(home, "s1", "Never push to main. Make that a permanent rule.", shop)
    stop = submit(press(KIND.items(home)[0], "y"), rule="Never push to main.")
    assert "over its budget of 1,000" in text_of(stop.sections)


@pytest.mark.parametrize(
    "rule", [" ", "x" * 301, "a <!-- /muster:rules -->", "Use ghp_" + "a1B2" * 9]
)
def test_an_unfit_wording_is_refused(home, shop, rule):
    said(home, "s1", "Never push to main. Make that permanent.", shop)
    with pytest.raises(MusterError, match="The rule"):
        submit(press(KIND.items(home)[0], "y"), rule=rule)
