"""Whether each mechanism is alive, by evidence that it ran and never by its being installed."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from muster.base import clock
from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.base.text import count
from muster.history.last_import import last_import
from muster.model.client import find_model, last_call
from muster.setup import losses
from muster.setup.heartbeat import DEAD_AFTER, night_health, review_health
from muster.setup.hooks import hook_status
from muster.setup.last_seen import moment, read_mark
from muster.setup.mechanism import Liveness as Liveness
from muster.setup.mechanism import Mechanism as Mechanism
from muster.setup.settings import Watch, backup_settings, night_settings

BACKUP = "backup"
HOOKS = "hooks"
IMPORT = "log import"


def mechanisms(home: Home) -> list[Mechanism]:
    """Every mechanism, the night first. Starts no process, so it can run at each start."""
    return [
        *checked("night", lambda: filter(None, [night_health(home), review_health(home)])),
        *checked(IMPORT, lambda: [_import(home)]),
        *checked(losses.HISTORY, lambda: losses.history_alarm(home)),
        *checked(losses.DECISIONS, lambda: losses.decisions_alarm(home)),
        *checked(losses.FORGET, lambda: losses.forget_alarm(home)),
        *checked(losses.SETTINGS, lambda: losses.settings_alarm(home)),
        *checked(HOOKS, lambda: hook_status.status(home).values()),
        *checked(BACKUP, lambda: [_backup(home)]),
        *checked("model", lambda: [_model(home)]),
        *checked("watched files", lambda: [_by_age(home, w) for w in night_settings(home).watch]),
    ]


def checked(name: str, check: Callable[[], Iterable[Mechanism]]) -> list[Mechanism]:
    """A check that cannot look is a finding too, and hides no other."""
    try:
        return list(check())
    except (MusterError, OSError) as error:
        known = explain(error)
        return [Mechanism(name, Liveness.DEAD, known.message, known.hint, looked=False)]


def _import(home: Home) -> Mechanism:
    if (last := last_import(home)) is None:
        return Mechanism(IMPORT, Liveness.NOT_SET_UP, "has never run", "muster mine")
    if last.silent:
        evidence = f"new {' and '.join(last.silent)} logs gave no messages: did the format change?"
        return Mechanism(IMPORT, Liveness.DEAD, evidence, "Upgrade Muster, then: muster mine")
    evidence = clock.ago(last.at)
    if last.unreadable_files:
        evidence += f"; could not read {count(last.unreadable_files, 'file')}"
    if last.skipped_records:
        evidence += f"; skipped {count(last.skipped_records, 'damaged record')}"
    if last.problems:
        first = last.problems[0]
        evidence += f", such as {home.short(first.path)}:{first.line}: {first.reason}"
    if _overdue(home, last.at):
        return Mechanism(IMPORT, Liveness.LATE, evidence, "muster mine")
    return Mechanism(
        IMPORT, Liveness.ALIVE, evidence, "muster mine" if last.unreadable_files else ""
    )


def _backup(home: Home) -> Mechanism:
    last = read_mark(home, BACKUP)
    if not backup_settings(home).enabled:
        return Mechanism(BACKUP, Liveness.NOT_SET_UP, "turned off in the settings")
    if (at := moment(last.get("at"))) is None:
        return Mechanism(BACKUP, Liveness.NOT_SET_UP, "has never run", "muster backup")
    if error := last.get("error"):
        return Mechanism(BACKUP, Liveness.DEAD, f"failed {clock.ago(at)}: {error}", "muster backup")
    where = "pushed" if last.get("remote") else "local only"
    if _overdue(home, at):
        return Mechanism(BACKUP, Liveness.LATE, f"{clock.ago(at)}, {where}", "muster backup")
    return Mechanism(BACKUP, Liveness.ALIVE, f"{clock.ago(at)}, {where}")


def _model(home: Home) -> Mechanism:
    if (model := find_model(home)) is None:
        return Mechanism("model", Liveness.NOT_SET_UP, "optional; none is named in the settings")
    if not model.installed():
        mend = f"Install it, or change [model] in {home.short(home.settings_file)}"
        return Mechanism("model", Liveness.DEAD, f"{model.command[0]} was not found", mend)
    if (last := last_call(home)) is None:
        return Mechanism("model", Liveness.ALIVE, "not yet called")
    if last.failure:
        evidence = f"failed {clock.ago(last.at)}: {last.failure}"
        return Mechanism("model", Liveness.DEAD, evidence, "muster doctor --ask-model")
    return Mechanism("model", Liveness.ALIVE, f"answered {clock.ago(last.at)}")


def _overdue(home: Home, last: datetime) -> bool:
    """Only what a night is expected to run can be late."""
    recent = clock.now() - DEAD_AFTER <= last <= clock.horizon()
    return not recent and night_health(home).state is not Liveness.NOT_SET_UP


def _by_age(home: Home, watch: Watch) -> Mechanism:
    path = home.expand(watch.file)
    try:
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except OSError as error:
        evidence = f"{home.short(path)}: {error.strerror}"
        return Mechanism(watch.name, Liveness.DEAD, evidence, watch.mend)
    evidence = f"{home.short(path)} changed {clock.ago(changed)}"
    if changed > clock.horizon():
        return Mechanism(watch.name, Liveness.LATE, evidence, watch.mend)
    periods = (clock.now() - changed).total_seconds() / 3600 / watch.hours
    if periods <= 1:
        return Mechanism(watch.name, Liveness.ALIVE, evidence)
    state = Liveness.DEAD if periods > 3 else Liveness.LATE
    return Mechanism(watch.name, state, f"{evidence}; the limit is {watch.hours:g} h", watch.mend)
