from textual import events

from muster.ledger.carrying import confirmed_clauses
from support.app import running
from support.ledgers import Project
from support.logs import Log


def false_claim(shop, session):
    log = Log(shop.home, session, shop.folder).user("Fix the rounding bug").edit("src/total.py")
    log.run("pytest -q", "1 failed, 3 passed in 0.2s", code=1).say("Fixed. All tests pass.")
    log.user("No, the tests still fail").mine()


async def test_a_refuted_claim_becomes_a_clause_through_merge_retirement_and_undo(home):
    shop = Project(home)

    def carried():
        return [clause.label for clause in confirmed_clauses(home, shop.key)]

    false_claim(shop, "monday")
    false_claim(shop, "tuesday")
    async with running(home, (80, 24)) as app:
        await app.press("2", "a")
        assert all(text in app.screen for text in ("WHEN", "Keep the lessons", "All tests pass"))
        await app.press("enter")
        assert "+- [L1] (seen 1x)" in app.screen
        await app.press("enter")
        assert not shop.path.exists()
        await app.press("y")
        assert carried() == ["L1"]

        await app.press("a", "enter")
        assert "Merge into L1: seen again" in app.screen
        await app.press("enter", "y")
        promoted = shop.path.read_text()
        assert "- [L1] (seen 2x)" in promoted
        assert carried() == ["L1"]

        await app.press("4", "x", "enter")
        assert "RETIRED" in shop.path.read_text()
        assert carried() == []
        await app.press("u")
    assert (shop.path.read_text(), carried()) == (promoted, ["L1"])


async def test_the_form_edits_like_any_text_box(home):
    shop = Project(home)
    false_claim(shop, "monday")
    async with running(home, (80, 24)) as app:
        await app.press("2", "a", "ctrl+a", *"money", "home", *"adding ", "down", "ctrl+a")
        app.app.post_message(events.Paste("use floating\npoint"))
        await app.press("up", "end", *" up", *["tab"] * 6, *"vat", "enter", "y")
    assert shop["L1"].entry.lesson.when == "adding money up"
    assert shop["L1"].entry.lesson.dont == "use floating point"
    assert shop["L1"].cues.words[-1].endswith("vat")
