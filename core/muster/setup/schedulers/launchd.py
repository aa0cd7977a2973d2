"""A launchd agent. It catches up after sleep, and `RunAtLoad` covers power-off."""

import plistlib
import re
import time
from pathlib import Path

from muster.base.change import Change, apply_all, read_bytes
from muster.base.home import Home
from muster.setup.schedulers.job import CHANGED, Job, JobStatus, ask, installed, tell

NAME = "launchd"
LABEL = "muster.night"

_GUARDED = (
    *("Desktop", "Documents", "Downloads", "/Volumes"),
    *("Library/Mobile Documents", "Library/CloudStorage"),
)


def usable(home: Home) -> bool:
    return installed(home, "launchctl") is not None


def registered(home: Home) -> bool:
    return _file(home).exists()


def preview(home: Home, job: Job) -> list[Change]:
    agent = {
        "Label": LABEL,
        "ProgramArguments": list(job.command),
        "StartCalendarInterval": {"Hour": job.at.hour, "Minute": job.at.minute},
        "RunAtLoad": True,
        "ProcessType": "Background",
        "StandardOutPath": str(job.log),
        "StandardErrorPath": str(job.log),
    }
    return [Change(_file(home), read_bytes(_file(home)), plistlib.dumps(agent))]


def register(home: Home, job: Job) -> None:
    apply_all(preview(home, job))
    ask(home, "launchctl", "bootout", _service(home))
    bootstrap = ("bootstrap", _domain(home), str(_file(home)))
    if ask(home, "launchctl", *bootstrap).code:
        time.sleep(2)  # the old agent may still be unloading
        hint = "launchd needs a desktop login: run this in Terminal, not over SSH."
        tell(home, "launchctl", *bootstrap, hint=hint)


def run_now(home: Home) -> bool:
    tell(home, "launchctl", "kickstart", _service(home))
    return True


def standing(home: Home, job: Job) -> JobStatus:
    reply = ask(home, "launchctl", "print", _service(home))
    if reply.code:
        return JobStatus(False, "has not loaded the agent (is it off under Login Items?)")
    if any(preview(home, job)):
        return CHANGED
    runs = re.search(r"\bruns = (\d+)", reply.output)  # the text may change; the exit code holds
    return JobStatus(True, f"has loaded the agent{f' (runs: {runs[1]})' if runs else ''}")


def remove(home: Home) -> None:
    ask(home, "launchctl", "bootout", _service(home))
    _file(home).unlink(missing_ok=True)


def keeps_out(home: Home, folder: Path) -> bool:
    """Whether macOS lets a job into this folder only with the person's permission."""
    return any(folder.resolve().is_relative_to(home.user.resolve() / one) for one in _GUARDED)


def _file(home: Home) -> Path:
    return home.user / "Library" / "LaunchAgents" / f"{LABEL}.plist"


def _domain(home: Home) -> str:
    return f"gui/{home.user.stat().st_uid}"


def _service(home: Home) -> str:
    return f"{_domain(home)}/{LABEL}"
