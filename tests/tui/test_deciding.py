from muster.decisions.precision import labels
from muster.decisions.record import latest
from support.app import running
from support.claims import refuted
from support.logs import Log


def verdicts(home):
    return [answer.answer for answer in latest(home, "claim").values()]


async def test_the_first_start_imports_and_shows_the_refuted_claim(home):
    Log(home).user("fix the total").say("Fixed. It should work now.").user("still broken")
    async with running(home) as app:
        assert "1 claim looks false" in app.screen
        await app.press("2")
        assert all(text in app.screen for text in ("fix the total", "still broken", "unmeasured"))


async def test_one_key_labels_saves_and_advances_and_the_interval_follows(home):
    refuted(home, 4)
    async with running(home) as app:
        await app.press("3", "y", "y", "n", "s")
        assert "real in 2 of 3: 67% (21-94%)" in app.screen
    assert [label.judgement for label in labels(home)] == ["real", "real", "false alarm", "unsure"]
    assert len({label.turn for label in labels(home)}) == 4


async def test_a_burst_of_keys_decides_one_item_each_and_stops_at_the_end(home):
    refuted(home, 3)
    async with running(home) as app:
        await app.press("2")
        order = [place.entry.item.id for place in app.app.review.view.queue.places]
        await app.burst("ynsyy")
        assert "All 3 reviewed" in app.screen
    assert [latest(home, "claim")[item].answer for item in order] == ["false", "fine", "unsure"]


async def test_undo_in_a_burst_takes_back_the_right_item(home):
    refuted(home, 3)
    async with running(home) as app:
        await app.press("2")
        await app.burst("yyun")
    assert verdicts(home) == ["false", "fine"]


async def test_undo_survives_a_restart_and_returns_to_the_item(home):
    refuted(home, 3)
    async with running(home) as app:
        await app.press("2", "y", "n")
    async with running(home) as app:
        await app.press("u")
        assert "[2 Claims" in app.screen
        assert "fix widget1" in app.screen
    assert verdicts(home) == ["false"]


async def test_letters_typed_into_the_filter_decide_nothing(home):
    refuted(home, 3)
    async with running(home) as app:
        await app.press("2")
        await app.burst("/yns")
        assert "No match. Esc clears." in app.screen
        await app.press("escape", "slash")
        await app.burst("widget2")
        await app.press("enter")
        assert "1 of 3" in app.screen
        assert verdicts(home) == []
        await app.press("y")
    assert verdicts(home) == ["false"]


async def test_the_morning_review_runs_through_every_kind_and_ends(home):
    refuted(home, 2)
    async with running(home, (80, 24)) as app:
        await app.press("space")
        await app.burst("y" * 20)
        await app.burst("y" * 20)
        await app.press("escape")
        assert "Nothing needs you" in app.screen
    assert verdicts(home) == ["false", "false"]


async def test_the_mouse_switches_panes_picks_rows_and_presses_keys(home):
    refuted(home, 3)
    async with running(home) as app:
        await app.pilot.click("Tabs", offset=(13, 0))
        await app.settle()
        await app.pilot.click("#queue", offset=(5, 6))
        await app.settle()
        assert "fix widget2" in app.screen
        await app.pilot.click("Keys", offset=(3, 0))
        await app.settle()
    assert verdicts(home) == ["false"]


async def test_the_palette_holds_the_items_own_keys(home):
    refuted(home)
    async with running(home) as app:
        await app.press("2", "ctrl+p", *"fine", "enter")
    assert verdicts(home) == ["fine"]


async def test_a_false_alarm_becomes_an_exclusion_after_a_preview(home):
    refuted(home, 2)
    async with running(home) as app:
        await app.press("3", "y", "x")
        assert "Would drop 2 labelled hits, 1 of them" in app.screen
        await app.press("enter", "enter")
        assert not (home.config / "detectors.toml").exists()
        await app.press("y", "ctrl+r", "2")
        assert "None found" in app.screen
        await app.press("u", "ctrl+r", "2")
        assert "2 caught" in app.screen
