from muster.vault.inbox import capture
from muster.vault.routing.route import route
from support.app import running
from support.billing_vault import billing_vault, text_of


async def test_letters_that_are_keys_elsewhere_are_typed_into_the_picker(home, clock):
    vault = billing_vault(home)
    capture(vault, "buy more coffee")
    route(vault)
    async with running(home) as app:
        await app.press("7", "y", "w", "e", "b")
        assert "projects/Website.md" in app.screen
        await app.press("ctrl+u", *"quokja", "backspace", "enter")
    assert "buy more coffee" in text_of(vault, "quokj.md")
