import pytest

from muster.review.claims import episodes_items as claims
from muster_tui.app import MusterApp
from support.app import running
from support.claims import refuted
from support.logs import Log

HOSTILE = "[/etc/hosts] [b]x[/] [@click=app.quit]y \x1b]0;title\x07 \x1b[2J \x9b \u202e :smile:"


def harmless(screen):
    return not set(screen) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_log_text_is_shown_as_text_everywhere(home, size):
    log = Log(home, folder="/work/[red]shop").user(HOSTILE).run(f"git stash # {HOSTILE}", HOSTILE)
    log.say(f"Fixed {HOSTILE}").user(f"still broken {HOSTILE}").mine()
    async with running(home, size) as app:
        seen = [app.screen]
        for key in ("2", "o", "escape", "r", "escape", "a", "escape", "3", "5", "ctrl+f", *"hosts"):
            await app.press(key)
            seen.append(app.screen)
    assert all(map(harmless, seen))
    for screen in (seen[1], seen[2], seen[-1]):
        assert "[/etc/hosts] [b]x[/] [@click=app.quit]y ␛]0;title" in screen


async def test_a_crash_prints_no_log_text(home, monkeypatch, capsys):
    refuted(home)

    def crash(home, ranked):
        raise ValueError(ranked.episode.title)

    monkeypatch.setattr(claims, "_detail", crash)
    app = MusterApp(home)
    await app.run_async(headless=True, size=(100, 40))
    printed = "".join(capsys.readouterr())
    assert app.return_code == 1
    assert "crashed with ValueError" in printed
    assert "widget0" not in printed
