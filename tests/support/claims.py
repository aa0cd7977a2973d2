"""Histories with caught claims in them."""

from datetime import timedelta

from muster.base import clock
from muster.mine.mining import mine
from support.logs import Log


def refuted(home, number=1, *, days_ago=0, folder="/work/shop", name="s"):
    """One refuted claim in each of so many sessions; `name`0 is the newest."""
    for n in range(number):
        at = clock.now() - timedelta(days=days_ago, minutes=10 + n)
        log = Log(home, f"{name}{n}", folder, at).user(f"fix widget{n}").edit("a.py")
        log.say(f"Fixed widget{n}. Reload the page and try it.").user("it is still broken")
    mine(home)
