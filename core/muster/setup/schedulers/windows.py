"""A task in Windows' Task Scheduler. `StartWhenAvailable` catches up after sleep and power-off."""

import re
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

from muster.base.change import Change, apply_all, read_bytes
from muster.base.home import Home
from muster.setup.schedulers.job import CHANGED, Job, JobStatus, ask, installed, tell

NAME = "schtasks"
TASK = "Muster night"

_DEFINITION = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2026-01-01T{at:%H:%M}:00</StartBoundary>
      <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>
    </CalendarTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <StartWhenAvailable>true</StartWhenAvailable>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT1H</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>{program}</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


def usable(home: Home) -> bool:
    return installed(home, "schtasks") is not None


def registered(home: Home) -> bool:
    return _file(home).exists() and ask(home, "schtasks", "/Query", "/TN", TASK).code == 0


def preview(home: Home, job: Job) -> list[Change]:
    program, *arguments = job.command
    windowless = Path(program).with_name("pythonw.exe")
    text = _DEFINITION.format(
        at=job.at,
        program=escape(str(windowless) if windowless.exists() else program),
        arguments=escape(subprocess.list2cmdline(arguments)),
    )
    return [Change(_file(home), read_bytes(_file(home)), text.encode("utf-16"))]


def register(home: Home, job: Job) -> None:
    apply_all(preview(home, job))
    tell(home, "schtasks", "/Create", "/TN", TASK, "/XML", str(_file(home)), "/F")


def run_now(home: Home) -> bool:
    tell(home, "schtasks", "/Run", "/TN", TASK)
    return True


def standing(home: Home, job: Job) -> JobStatus:
    """Reads the XML form: every other form of the answer is translated."""
    reply = ask(home, "schtasks", "/Query", "/TN", TASK, "/XML")
    if reply.code:
        return JobStatus(False, "has no task for the night")
    task = reply.output.replace("\0", "")
    if re.search(r"<Enabled>\s*false", task):
        return JobStatus(False, "has the task disabled")
    if any(preview(home, job)) or f"T{job.at:%H:%M}" not in task:
        return CHANGED
    return JobStatus(True, "has the task enabled")


def remove(home: Home) -> None:
    tell(home, "schtasks", "/Delete", "/TN", TASK, "/F")
    _file(home).unlink(missing_ok=True)


def _file(home: Home) -> Path:
    return home.data / "night-task.xml"
