"""A systemd user timer. `Persistent` catches up after sleep and power-off."""

import os
from pathlib import Path

from muster.base.change import Change, apply_all, read_bytes
from muster.base.home import Home
from muster.setup.schedulers.job import CHANGED, Job, JobStatus, ask, tell

NAME = "systemd"
SERVICE = "muster-night.service"
TIMER = "muster-night.timer"


def usable(home: Home) -> bool:
    """With no user manager `enable` still succeeds, so ask for something that needs the bus."""
    return ask(home, "systemctl", "--user", "show-environment").code == 0


def registered(home: Home) -> bool:
    return any((_folder(home) / unit).exists() for unit in (SERVICE, TIMER))


def preview(home: Home, job: Job) -> list[Change]:
    program, *arguments = job.command
    # Variables are expanded in the arguments, but not in the program's path.
    words = [program, *(word.replace("$", "$$") for word in arguments)]
    units = {
        SERVICE: "[Unit]\nDescription=Muster's nightly run\n\n"
        f"[Service]\nType=oneshot\nExecStart={' '.join(map(_quoted, words))}\n"
        "TimeoutStartSec=1h\nNice=10\n",
        TIMER: "[Unit]\nDescription=Muster's nightly run\n\n"
        f"[Timer]\nOnCalendar=*-*-* {job.at:%H:%M}:00\nPersistent=true\n\n"
        "[Install]\nWantedBy=timers.target\n",
    }
    paths = {_folder(home) / unit: text for unit, text in units.items()}
    return [Change(path, read_bytes(path), os.fsencode(text)) for path, text in paths.items()]


def register(home: Home, job: Job) -> None:
    apply_all(preview(home, job))
    tell(home, "systemctl", "--user", "daemon-reload")
    tell(home, "systemctl", "--user", "enable", "--now", TIMER)


def run_now(home: Home) -> bool:
    tell(home, "systemctl", "--user", "start", "--no-block", SERVICE)
    return True


def standing(home: Home, job: Job) -> JobStatus:
    wanted = "ActiveState,UnitFileState,NextElapseUSecRealtime"
    reply = ask(home, "systemctl", "--user", "show", TIMER, "-p", wanted)
    if reply.code:
        return JobStatus(False, f"cannot be asked: {reply.errors}")
    timer = dict(line.partition("=")[::2] for line in reply.output.splitlines())
    active, enabled = timer.get("ActiveState"), timer.get("UnitFileState")
    if (active, enabled) != ("active", "enabled"):
        return JobStatus(False, f"says the timer is {active} and {enabled or 'missing'}")
    if any(preview(home, job)):
        return CHANGED
    return JobStatus(True, f"will fire {timer.get('NextElapseUSecRealtime') or 'after this run'}")


def remove(home: Home) -> None:
    ask(home, "systemctl", "--user", "disable", "--now", TIMER)
    ask(home, "systemctl", "--user", "clean", "--what=state", TIMER)
    for path in (SERVICE, TIMER, f"timers.target.wants/{TIMER}"):
        (_folder(home) / path).unlink(missing_ok=True)
    ask(home, "systemctl", "--user", "daemon-reload")


def _folder(home: Home) -> Path:
    chosen = Path(home.env.get("XDG_CONFIG_HOME", ""))
    return (chosen if chosen.is_absolute() else home.user / ".config") / "systemd" / "user"


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
