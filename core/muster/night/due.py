"""Whether a night is owed. Schedulers ask often, so that a missed night is caught up."""

from datetime import datetime, timedelta

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.setup.heartbeat import Heartbeat, read_heartbeat
from muster.setup.settings import NightSettings, night_settings, time_of_day

MOST_TRIES = 3
"""A network that was down on waking is worth another try. A model's bill every hour is not."""


def is_due(home: Home) -> bool:
    beat = read_heartbeat(home)
    if beat.whole and fell_due(home) <= beat.whole <= clock.now() and beat.finished:
        return bool(beat.failed) and tries_tonight(home, beat) < MOST_TRIES
    return tries_tonight(home, beat) < MOST_TRIES


def tries_tonight(home: Home, beat: Heartbeat) -> int:
    return beat.tries if beat.started and fell_due(home) <= beat.started <= clock.now() else 0


def fell_due(home: Home) -> datetime:
    """The last time that the person's clock showed the night's hour."""
    try:
        at = time_of_day(night_settings(home).time)
    except MusterError:  # the night must still run, to report that
        at = time_of_day(NightSettings().time)
    today = datetime.combine(clock.today(), at)
    return (today if today.astimezone() <= clock.now() else today - timedelta(days=1)).astimezone()
