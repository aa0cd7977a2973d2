"""Whether each mechanism is alive, by evidence that it ran and never by its being installed."""

from collections.abc import Callable
from datetime import UTC, datetime

from muster.base import clock
from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.setup.heartbeat import DEAD_AFTER, night_health, review_health
from muster.setup.marks import moment, read_mark
from muster.setup.mechanism import Mechanism, State
from muster.setup.settings import Watch, backup_settings, night_settings

BACKUP = "backup"

Check = Callable[[Home], list[Mechanism]]


def mechanisms(home: Home) -> list[Mechanism]:
    """Every mechanism, the night first. Starts no process, so it can run at each start."""
    checks: dict[str, Check] = {"night": _night, "backup": _backup, "watched files": _watched}
    return [found for name, check in checks.items() for found in checked(home, name, check)]


def checked(home: Home, name: str, check: Check) -> list[Mechanism]:
    """A check that cannot look is a finding too, and hides no other."""
    try:
        return check(home)
    except (MusterError, OSError) as error:
        known = error if isinstance(error, MusterError) else explain(error)
        return [Mechanism(name, State.DEAD, f"{known.message}. {known.hint}".strip(), "")]


def _night(home: Home) -> list[Mechanism]:
    return [found for found in (night_health(home), review_health(home)) if found]


def _backup(home: Home) -> list[Mechanism]:
    last = read_mark(home, BACKUP)
    if not backup_settings(home).enabled:
        return [Mechanism(BACKUP, State.NOT_SET_UP, "turned off in the settings")]
    if (at := moment(last.get("at"))) is None:
        return [Mechanism(BACKUP, State.NOT_SET_UP, "has never run", "muster backup")]
    if error := last.get("error"):
        return [Mechanism(BACKUP, State.DEAD, f"failed {clock.ago(at)}: {error}", "muster backup")]
    where = "read back from the remote" if last.get("remote") else "on this machine only"
    if clock.now() - at > DEAD_AFTER and night_health(home).state is not State.NOT_SET_UP:
        return [Mechanism(BACKUP, State.LATE, f"{clock.ago(at)}, {where}", "muster backup")]
    return [Mechanism(BACKUP, State.ALIVE, f"{clock.ago(at)}, {where}")]


def _watched(home: Home) -> list[Mechanism]:
    return [_by_age(home, watch) for watch in night_settings(home).watch]


def _by_age(home: Home, watch: Watch) -> Mechanism:
    path = home.expand(watch.file)
    try:
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except OSError as error:
        evidence = f"{home.short(path)}: {error.strerror}"
        return Mechanism(watch.name, State.DEAD, evidence, watch.mend)
    evidence = f"{home.short(path)} changed {clock.ago(changed)}"
    periods = (clock.now() - changed).total_seconds() / 3600 / watch.hours
    if periods <= 1:
        return Mechanism(watch.name, State.ALIVE, evidence)
    state = State.DEAD if periods > 3 else State.LATE
    return Mechanism(watch.name, state, f"{evidence}; the limit is {watch.hours:g} h", watch.mend)
