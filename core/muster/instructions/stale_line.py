"""A line of an instruction file that the repository contradicts."""

from dataclasses import dataclass
from datetime import datetime

NO_KNOWN_FIX = "Name what took its place, or drop the words."
PROJECT_RULES = {
    "dead-path": ("error", "a file or folder that has moved or gone"),
    "broken-link": ("error", "a link that leads nowhere"),
    "dead-command": ("error", "a script, target, recipe or task that nothing defines"),
    "dead-dependency": ("error", "a package that the project dropped"),
    "wrong-version": ("error", "a version that the lockfile or manifest contradicts"),
    "drifted-twin": ("warning", "a copy of an instruction file that missed the other's edits"),
}
"""Each rule's severity, and what it finds."""


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    at: datetime
    subject: str

    @property
    def label(self) -> str:
        return f"{self.id[:7]} on {self.at.date()}"


@dataclass(frozen=True, slots=True)
class StaleLine:
    file: str
    """Relative to the project's folder, or absolute for an agent's own notes about it."""
    line: int
    rule: str
    message: str
    fix: str
    target: str
    """The path, script, package or version, as the line writes it."""
    text: str
    """The whole line."""
    written: str = ""
    """The words of the line that `replacement` takes the place of."""
    replacement: str = ""
    """Empty when nothing shows what is true instead."""
    cause: Commit | None = None
    """The commit that moved or removed the thing."""
    path: str = ""
    """For a path: where it was, from the repository's root."""
    severity: str = "error"


@dataclass(frozen=True, slots=True)
class ProjectCheck:
    folder: str
    files: tuple[str, ...]
    """The instruction files that were read."""
    findings: tuple[StaleLine, ...]
    limits: tuple[str, ...] = ()
    """What could not be judged, and why."""
