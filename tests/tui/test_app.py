import sys

import pytest

from muster.base.errors import MusterError
from muster_tui.editor import editor_command
from support.app import running
from support.claims import refuted
from support.logs import Log


async def test_with_no_logs_it_says_where_it_looked_and_offers_the_demo(home):
    async with running(home, (80, 24)) as app:
        assert all(
            text in app.screen for text in ("No agent logs found", "~/.codex/sessions", "d Demo")
        )
        await app.pilot.press("d")
    assert app.app.return_value == "demo"


async def test_a_broken_file_is_an_alarm_and_the_rest_still_works(home):
    refuted(home)
    home.config.mkdir(parents=True)
    (home.config / "guard-rules.json").write_text("{")
    async with running(home) as app:
        assert "1 thing could not be read" in app.screen
        assert "1 claim looks false" in app.screen
        await app.press("5")
        assert "guard-rules.json:1" in app.screen


async def test_help_and_quit_stay_in_view_in_every_pane_at_80_columns(home):
    refuted(home)
    async with running(home, (80, 24)) as app:
        for key in "1234567":
            await app.press(key)
            assert app.screen.endswith(("? Help  q Quit", "? More  q Quit"))
        await app.press("2", "question_mark")
        assert "  The claim held" in app.screen


async def test_the_theme_is_remembered(home):
    async with running(home) as app:
        app.app.theme = "muster-light"
        await app.settle()
    async with running(home) as app:
        assert app.app.theme == "muster-light"


async def test_the_conversation_opens_at_the_claim(home):
    log = Log(home)
    for n in range(30):
        log.user(f"question {n}").say("Which one?")
    log.user("the last request").say("Fixed it.").user("still broken").mine()
    async with running(home) as app:
        await app.press("2", "o")
        assert "the last request" in app.screen
        await app.press("g")
        assert "question 0" in app.screen


async def test_one_box_searches_notes_and_history(home, configure):
    (home.user / "notes").mkdir()
    (home.user / "notes" / "Shop.md").write_text("The widget0 owner is the platform team.\n")
    configure('[vault]\nfolder = "notes"\n')
    refuted(home)
    async with running(home, (120, 30)) as app:
        await app.burst("/widget0")
        assert "note  The widget0 owner" in app.screen
        assert "turn  fix widget0" in app.screen


def test_a_missing_editor_is_named(home):
    with pytest.raises(MusterError, match="No editor 'nope' was found"):
        editor_command({"EDITOR": "nope"}, home.user / "a.md", 3)
    command = editor_command({"EDITOR": f'"{sys.executable}" -V'}, home.user / "a.md", 3)
    assert command == [sys.executable, "-V", str(home.user / "a.md")]


async def test_a_term_is_explained_under_the_item_that_uses_it(home):
    refuted(home)
    async with running(home, (120, 40)) as app:
        await app.press("3")
        assert "your reply said the claim was false" in app.screen
        assert "a confirmed lesson" not in app.screen
