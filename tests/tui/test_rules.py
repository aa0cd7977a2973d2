from support.app import running
from support.logs import Log


def corrected(home, session, folder, words):
    Log(home, session, folder).user("add the package").say("Added it.").user(words).mine()


async def test_a_twice_seen_correction_is_promoted_while_a_once_seen_one_waits(home, clock):
    shop = home.user / "shop"
    (shop / ".git").mkdir(parents=True)
    instructions = shop / "CLAUDE.md"
    instructions.write_text("# Shop\n")
    corrected(home, "monday", shop, "Always use pnpm, never npm.")
    corrected(home, "tuesday", shop, "I told you to use pnpm, never npm.")
    corrected(home, "wednesday", shop, "Never abbreviate variable names.")
    async with running(home, (120, 40)) as app:
        assert "1 thing you keep saying" in app.screen
        await app.press("4", "j", "y")
        assert "abbreviate" in app.screen
        assert app.app.screen is app.app.review
        await app.press("k", "y")
        await app.burst("Use pnpm.")
        await app.press("enter", "enter")
        assert instructions.read_text() == "# Shop\n"
        await app.press("y")
    text = instructions.read_text()
    assert "pnpm" in text
    assert "(set 2026-12-21)" in text
    assert "abbreviate" not in text
