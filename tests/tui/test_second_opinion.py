from support.app import running
from support.logs import Log
from support.opinion import second_opinion


async def test_a_key_has_the_model_read_and_its_finding_appears(home):
    second_opinion(home, {"Two mails": {"refuted": "Two mails"}})
    Log(home).user("stop the duplicates").edit("a.py").say("Fixed it.").user("Two mails.").mine()
    async with running(home) as app:
        await app.press("2")
        assert "Two mails" not in app.screen
        await app.press("v")
        await app.settle()
        assert "1 exchange read" in app.screen
        assert "Only the model reads your reply as a complaint" in app.screen
