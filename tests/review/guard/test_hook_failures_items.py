import time

from muster.mine.hook_intake import take_in
from muster.review.guard.hook_failures_items import KIND
from muster.review.item import Urgency
from support.hooks import Agent, write


def test_a_repeated_failure_is_one_item_that_returns_only_if_it_recurs(home, monkeypatch):
    assert KIND.items(home) == []
    write(home.config / "guard-rules.json", "{ broken")
    agent = Agent(home, home.user)
    agent.run("ls")
    take_in(home)
    agent.run("pwd")

    [item] = KIND.items(home)
    assert item.urgency is Urgency.ALARM
    assert "guard-rules.json:1" in item.title
    assert item.detail()[1].lines[0].text.startswith("2 times")
    item.choices[0].run()
    assert KIND.items(home) == []

    later = time.gmtime(time.time() + 5)
    monkeypatch.setattr(time, "gmtime", lambda: later)
    agent.run("ls")
    assert len(KIND.items(home)) == 1
