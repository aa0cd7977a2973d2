"""The nightly job as any scheduler is given it, and running a scheduler's own program."""

import shutil
import subprocess
from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import Protocol

from muster.base.change import Change
from muster.base.child_processes import NO_WINDOW
from muster.base.errors import MusterError
from muster.base.home import Home

PATIENCE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Job:
    command: tuple[str, ...]
    at: time
    log: Path


@dataclass(frozen=True, slots=True)
class JobStatus:
    """A scheduler's own word on the job."""

    active: bool
    says: str


CHANGED = JobStatus(False, "holds a job that differs from the settings")


class Scheduler(Protocol):
    NAME: str

    def usable(self, home: Home) -> bool: ...
    def registered(self, home: Home) -> bool: ...
    def preview(self, home: Home, job: Job) -> list[Change]: ...
    def register(self, home: Home, job: Job) -> None: ...
    def standing(self, home: Home, job: Job) -> JobStatus: ...
    def remove(self, home: Home) -> None: ...

    def run_now(self, home: Home) -> bool:
        """Start the job without waiting for it. False when the scheduler has no way to."""


@dataclass(frozen=True, slots=True)
class ProgramOutput:
    code: int
    output: str
    errors: str


def installed(home: Home, program: str) -> str | None:
    return shutil.which(program, path=home.env.get("PATH", ""))


def ask(home: Home, program: str, *arguments: str, stdin: str = "") -> ProgramOutput:
    """Bytes that are not UTF-8 survive the round trip, since a crontab may hold any."""
    if (path := installed(home, program)) is None:
        return ProgramOutput(127, "", f"{program} was not found")
    try:
        done = subprocess.run(
            [path, *arguments],
            input=stdin.encode("utf-8", "surrogateescape"),
            capture_output=True,
            env={**home.env, "LC_ALL": "C"},
            timeout=PATIENCE_SECONDS,
            creationflags=NO_WINDOW,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return ProgramOutput(124, "", f"no answer in {PATIENCE_SECONDS} s")
    errors = done.stderr.decode("utf-8", "replace").strip()
    return ProgramOutput(done.returncode, done.stdout.decode("utf-8", "surrogateescape"), errors)


def tell(home: Home, program: str, *arguments: str, stdin: str = "", hint: str = "") -> None:
    reply = ask(home, program, *arguments, stdin=stdin)
    if reply.code:
        cause = reply.errors or reply.output.strip() or f"exit code {reply.code}"
        raise MusterError(f"{program} {' '.join(arguments)} failed: {cause}", hint=hint)
