from muster.decisions.record import undo
from muster.review.claims.advisories_items import KIND
from muster.review.item import Urgency
from muster.setup.hooks.settings import hook_settings
from support.hooks import install
from support.logs import Log


def test_an_advisory_is_offered_once_with_its_rate_to_someone_who_has_hooks(home, muster):
    log = Log(home)
    for _ in range(36):
        log.user("what does it do?").say("It adds up the cart.")
    for _ in range(4):
        log.user("change it").run("pytest", "3 passed").edit("a.py").say("Fixed. All tests pass.")
    log.mine()
    assert KIND.items(home) == []
    install(home, "claude")

    [item] = KIND.items(home)
    assert item.title == "Warn of stale claims? 4 of 40 turns (10%)"
    assert item.urgency is Urgency.OPTIONAL
    item.choices[0].run()
    assert hook_settings(home).advisories == ["contradicted", "stale"]
    assert KIND.items(home) == []

    undo(home)
    KIND.items(home)[0].choices[1].run()
    assert KIND.items(home) == []
    listed = muster("hooks", "advise", "--json").json["advisories"]
    assert listed[1] == {"advisory": "stale", "times": 4, "turns": 40, "on": False}
