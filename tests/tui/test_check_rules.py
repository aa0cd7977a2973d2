from datetime import timedelta

from muster.base import clock as time
from muster.guard.rulebook import load_rules
from support.app import running
from support.logs import Log


async def test_a_caught_claim_becomes_an_enforced_check_with_its_chart(home, clock):
    log = Log(home, "monday")
    for _ in range(10):
        log.user("Next step.").edit("cart.py").say("Done. It works now.")
    log.user("Fix the total.").edit("cart.py").run("make test", "1 failed in 0.1s", code=2)
    log.say("Fixed. All tests pass.").mine()
    async with running(home, (120, 40)) as app:
        await app.press("2", "c")
        assert "make test must pass before saying" in app.screen
        await app.press("enter")
        assert "would have sent the agent back 11 times in 11 claims" in app.screen
        await app.press("y", "5", "y")
        assert "has not run since the edit of cart.py" in app.screen
        await app.press("enter", "enter", "y")
        assert "now sends back: earned" in app.screen
    assert load_rules(home)[0].blocks

    later = Log(home, "tuesday", at=time.now() + timedelta(minutes=1))
    for _ in range(3):
        later.user("Next step.").edit("cart.py").run("make test", "3 passed in 0.1s")
        later.say("Done. All tests pass.")
    later.mine()
    async with running(home, (120, 40)) as app:
        await app.press("5", "slash", *"sends", "enter")
        assert "before  ▁▁▁▁▁▁▁▁▁▁▁  0 of 11 (0%)" in app.screen
        assert "since   ▇▇▇          3 of 3 (100%)" in app.screen
