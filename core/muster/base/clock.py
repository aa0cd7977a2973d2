"""The time. Call these through the module (`clock.now()`), so that tests can move it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta


def now() -> datetime:
    return datetime.now(UTC)


@contextmanager
def stopped_at(moment: datetime) -> Iterator[None]:
    """Every thread is told this time, so that the demo can live its past through the real code."""
    running = now
    globals()["now"] = lambda: moment.astimezone(UTC)
    try:
        yield
    finally:
        globals()["now"] = running


def today() -> date:
    """The person's own date, not UTC's."""
    return now().astimezone().date()


def midnight() -> datetime:
    """When the person's day began."""
    return datetime.combine(today(), time.min).astimezone()


def horizon() -> datetime:
    """A time after this was written under a wrong clock. Two machines may differ a little."""
    return now() + timedelta(minutes=10)


def age(moment: datetime) -> timedelta:
    """For every expiry. A time from the future counts for nothing, so it is older than any span."""
    return now() - moment if moment <= horizon() else timedelta.max


def has_come(day: date) -> bool:
    """Tomorrow counts, since it may be today where it was written."""
    return (day - today()).days <= 1


def stamp(moment: datetime | None = None) -> str:
    """UTC to the second, in the one form that is stored: it sorts as text."""
    return (moment or now()).astimezone(UTC).isoformat(timespec="seconds")


def ago(moment: datetime) -> str:
    if moment > horizon():
        return f"in the future ({when(moment)})"
    seconds = (now() - moment).total_seconds()
    return "just now" if seconds < 60 else f"{span(seconds)} ago"


def span(seconds: float) -> str:
    if seconds < 60:
        return f"{max(seconds, 0):.0f} s"
    if seconds < 3600:
        return f"{seconds // 60:.0f} min"
    if seconds < 48 * 3600:
        return f"{seconds // 3600:.0f} h"
    return f"{seconds // 86400:.0f} days"


def when(moment: datetime) -> str:
    """Local time, as briefly as it can be said: "Mon 16:05", "3 Nov 16:05", "3 Nov 2025"."""
    local = moment.astimezone()
    days = (today() - local.date()).days
    if days == 0:
        return f"today {local:%H:%M}"
    if 0 < days < 7:
        return f"{local:%a %H:%M}"
    rest = f"{local:%H:%M}" if local.year == today().year else local.year
    return f"{local.day} {local:%b} {rest}"
