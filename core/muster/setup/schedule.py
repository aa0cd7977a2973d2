"""Having the night run by itself. Registered, active, called and finished are four facts."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from pathlib import Path
from time import monotonic, sleep

from muster.agents.profiles import profiles
from muster.base import clock
from muster.base.change import Change, read_bytes
from muster.base.errors import MusterError, full_disk_access
from muster.base.home import Home
from muster.base.settings import change_settings
from muster.decisions.agent_acts import NIGHT_REMOVED, note_act
from muster.decisions.record import Answer, decide
from muster.setup.background import night_log
from muster.setup.heartbeat import SCHEDULE, night_health, read_heartbeat
from muster.setup.last_seen import facts_in, mark_file, marked_at, read_mark, write_mark
from muster.setup.mechanism import Liveness, Mechanism
from muster.setup.schedulers import cron, launchd, systemd, windows
from muster.setup.schedulers.job import Job, Scheduler
from muster.setup.settings import night_settings, time_of_day
from muster.vault.settings import vault_settings

SCHEDULERS: dict[str, Scheduler] = {
    "systemd": systemd,
    "launchd": launchd,
    "schtasks": windows,
    "cron": cron,
}
"""In order of preference."""

CALLED = "scheduler-called"
START_SECONDS = 30
FINISH_SECONDS = 300
MEND = "muster schedule install"

# No scheduler reads a shell profile. These say where things are; none holds a credential.
_KEPT = re.compile(
    r"PATH|HOME|USERPROFILE|(LOCAL)?APPDATA|XDG_\w+_HOME|DBUS_SESSION_BUS_ADDRESS|LANG"
    r"|MUSTER_(HOME|NOTIFY)|LLM_USER_PATH"
)
_THROWAWAY = re.compile(r"/archive-v\d+/|/pipx/\.cache/|/\.?caches?/pipx/|/pipx/cache/")


@dataclass(frozen=True, slots=True)
class SchedulePlan:
    scheduler: Scheduler
    job: Job
    settings: Change | None
    preview: tuple[Change, ...]


def plan(home: Home, *, scheduler: str | None = None, at: time | None = None) -> SchedulePlan:
    if _THROWAWAY.search(Path(sys.executable).as_posix().lower()):
        raise MusterError(
            f"Muster is running from a temporary environment ({sys.prefix})",
            hint="Install it for good first, with `uv tool install` or `pipx install`.",
        )
    chosen, job = _choose(home, scheduler), _job(home, sys.executable)
    settings = None
    if at and at != job.at:
        job, settings = replace(job, at=at), change_settings(home, "night", time=f"{at:%H:%M}")
    return SchedulePlan(
        chosen, job, settings, tuple(filter(None, [settings, *chosen.preview(home, job)]))
    )


def install(home: Home, planned: SchedulePlan) -> None:
    """Register the job, in place of any that another scheduler holds."""
    path = mark_file(home, SCHEDULE)
    before = read_bytes(path)
    if planned.settings:
        decide(home, f"Set the night for {planned.job.at:%H:%M}", changes=[planned.settings])
    of_agents = {name for one in profiles().values() for name in one.variables}
    environment = {
        name: value
        for name, value in home.env.items()
        if name in of_agents or _KEPT.fullmatch(name)
    }
    if "MUSTER_HOME" in environment:  # it may have been given as a relative path
        environment["MUSTER_HOME"] = str(home.data.parent)
    # Written first, since some schedulers start the job the moment that they get it.
    name, python = planned.scheduler.NAME, planned.job.command[0]
    write_mark(home, SCHEDULE, scheduler=name, python=python, environment=environment)
    mark_file(home, CALLED).unlink(missing_ok=True)
    try:
        planned.scheduler.register(home, planned.job)
    except MusterError:
        Change(path, read_bytes(path), before).apply()
        raise
    for other in holders(home):
        if other is not planned.scheduler:
            other.remove(home)


def permission_needed(home: Home, scheduler: Scheduler) -> str:
    """What the person must allow before this scheduler's job can read the vault, if anything."""
    if scheduler is launchd and (vault := vault_settings(home).folder):
        folder = home.expand(vault)
        if launchd.keeps_out(home, folder):
            return f"The vault is in {home.short(folder)}. {full_disk_access()}"
    return ""


def prove(home: Home, scheduler: Scheduler) -> str:
    """Run the night once through the scheduler, which alone tests its permissions and paths."""
    name = scheduler.NAME
    if not scheduler.run_now(home):
        return (
            f"{name} cannot be asked to run a job now, so this is not proved yet. It should call "
            "within the hour, and `muster schedule status` shows whether it did."
        )
    if not _wait(lambda: marked_at(home, CALLED) is not None, START_SECONDS):
        raise MusterError(
            f"The job is registered, but {name} did not start it within {START_SECONDS} s",
            hint=f"See {_where_it_logs(home, scheduler)}, then run `{MEND}` again.",
        )
    called = marked_at(home, CALLED) or clock.now()
    if not _wait(lambda: _ended_since(home, called), FINISH_SECONDS):
        return f"{name} started the night, and it is still running."
    if (night := night_health(home)).failing:
        raise MusterError(
            f"The job is registered and {name} started it. The night {night.evidence}",
            hint=f"See {_where_it_logs(home, scheduler)}, or run `muster night`.",
        )
    return f"Proved: {name} ran the night once, and it finished."


def uninstall(home: Home) -> list[str]:
    """The names of the schedulers that held the job."""
    found, expected = holders(home), read_mark(home, SCHEDULE).get("scheduler")
    for scheduler in found:
        scheduler.remove(home)
    if home.data.exists():
        write_mark(home, SCHEDULE, scheduler="")  # from now on, silence is no alarm
    names = [scheduler.NAME for scheduler in found]
    ended = [name for name in SCHEDULERS if name in names or name == expected]
    note_act(home, "Stopped the night", *(Answer(NIGHT_REMOVED, name, "yes") for name in ended))
    return names


def holders(home: Home) -> list[Scheduler]:
    return [scheduler for scheduler in SCHEDULERS.values() if scheduler.registered(home)]


def schedule_health(home: Home) -> Mechanism:
    """What the scheduler itself says. The heartbeat tells the rest."""
    record = read_mark(home, SCHEDULE)
    if (scheduler := SCHEDULERS.get(str(record.get("scheduler")))) is None:
        return Mechanism(SCHEDULE, Liveness.NOT_SET_UP, "no scheduler was given the night", MEND)
    python, name = str(record.get("python")), scheduler.NAME
    if not os.access(python, os.X_OK):
        return Mechanism(SCHEDULE, Liveness.DEAD, f"{name} would run {python}, which is gone", MEND)
    standing = scheduler.standing(home, _job(home, python))
    if not standing.active:
        return Mechanism(SCHEDULE, Liveness.DEAD, f"{name} {standing.says}", MEND)
    if called := marked_at(home, CALLED):
        return Mechanism(
            SCHEDULE, Liveness.ALIVE, f"{name} {standing.says}; called {clock.ago(called)}"
        )
    evidence = f"{name} {standing.says}, but has not called yet"
    installed = marked_at(home, SCHEDULE)
    if installed is None or clock.now() - installed > timedelta(minutes=65):
        return Mechanism(SCHEDULE, Liveness.LATE, f"{evidence}: is its daemon running?", MEND)
    return Mechanism(SCHEDULE, Liveness.ALIVE, evidence)


def recorded_environment(record: Path) -> dict[str, str]:
    """For the job itself: the variables of the shell that installed it."""
    environment = facts_in(record).get("environment")
    if not isinstance(environment, dict):
        raise MusterError(f"{record}: no schedule is recorded here", hint=f"Run `{MEND}`.")
    return {str(name): str(value) for name, value in environment.items()}


def note_call(home: Home) -> bool:
    """Record that the scheduler called. True the first time, when a run is owed as proof."""
    first = marked_at(home, CALLED) is None
    write_mark(home, CALLED)
    return first


def _job(home: Home, python: str) -> Job:
    # The interpreter's path is not resolved: that would lead out of its virtual environment.
    record = str(mark_file(home, SCHEDULE))
    command = (python, "-P", "-m", "muster", "night", "--if-due", "--scheduled", record)
    if "\n" in "".join(command):
        raise MusterError(f"No scheduler can run a path with a line break in it: {command!r}")
    return Job(command, time_of_day(night_settings(home).time), night_log(home))


def _choose(home: Home, name: str | None) -> Scheduler:
    for scheduler in [SCHEDULERS[name]] if name else SCHEDULERS.values():
        if scheduler.usable(home):
            return scheduler
    raise MusterError(
        f"{name} does not answer here" if name else "No scheduler answers on this machine",
        hint="Install cron, or have any scheduler run `muster night --if-due` every hour.",
    )


def _where_it_logs(home: Home, scheduler: Scheduler) -> str:
    places = {
        systemd.NAME: f"`journalctl --user -u {systemd.SERVICE}`",
        windows.NAME: f"the history of “{windows.TASK}” in Task Scheduler",
    }
    return places.get(scheduler.NAME, home.short(night_log(home)))


def _ended_since(home: Home, called: datetime) -> bool:
    beat = read_heartbeat(home)
    last_sign = beat.finished or beat.started
    return last_sign is not None and last_sign >= called and not beat.running


def _wait(done: Callable[[], bool], seconds: float) -> bool:
    deadline = monotonic() + seconds
    while not done():
        if monotonic() > deadline:
            return False
        sleep(0.1)
    return True
