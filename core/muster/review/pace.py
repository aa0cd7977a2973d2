"""How much of one kind the person has done lately, so that a backlog never refills Today."""

from datetime import timedelta

from muster.base import clock
from muster.base.home import Home
from muster.decisions.record import latest

WEEK = 7


def answered(home: Home, *kinds: str, days: int = 1) -> set[str]:
    """The items with such an answer in so many of the person's days, counting today."""
    since = clock.midnight() - timedelta(days=days - 1)
    return {one.item for kind in kinds for one in latest(home, kind).values() if one.at >= since}
