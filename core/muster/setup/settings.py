"""The [night] and [backup] sections of config.toml."""

import re
from dataclasses import dataclass
from datetime import time
from pathlib import Path

from muster.base.home import Home, machine_name
from muster.base.settings import section


@dataclass(frozen=True, slots=True)
class Watch:
    """Some other scheduled job, known by a file that it writes."""

    name: str
    file: str
    hours: float = 27
    mend: str = ""

    def __post_init__(self) -> None:
        if not (self.name.strip() and self.file.strip()):
            raise ValueError("a watch needs a name and a file")
        if not 0 < self.hours < 100_000:
            raise ValueError("hours must be above 0 and below 100,000")


@dataclass(frozen=True, slots=True)
class NightSettings:
    time: str = "03:30"
    """Not between 01:00 and 03:00, which a clock change can skip."""
    watch: tuple[Watch, ...] = ()

    def __post_init__(self) -> None:
        time_of_day(self.time)


@dataclass(frozen=True, slots=True)
class BackupSettings:
    enabled: bool = True
    remote: str = ""
    branch: str = ""
    files: tuple[str, ...] = ()
    snapshots: str = ""
    keep: int = 3

    def __post_init__(self) -> None:
        if self.keep < 1:
            raise ValueError("keep must be at least 1")
        if self.remote.startswith("-") or self.branch.startswith("-"):
            raise ValueError("remote and branch cannot start with a dash")


def night_settings(home: Home) -> NightSettings:
    return section(home, "night", NightSettings)


def backup_settings(home: Home) -> BackupSettings:
    return section(home, "backup", BackupSettings)


def backup_branch(home: Home) -> str:
    return backup_settings(home).branch.strip() or f"muster/{machine_name()}"


def snapshot_folder(home: Home) -> Path:
    chosen = backup_settings(home).snapshots
    return home.expand(chosen) if chosen else home.data / "snapshots"


def time_of_day(text: str) -> time:
    """Reads 03:30, 3.30, 03:30:00, 4am and 11:15 PM."""
    pattern = r"(\d\d?)(?:[:.h](\d\d)(?::\d\d)?)? ?(?:([ap])\.?m\.?)?"
    if found := re.fullmatch(pattern, " ".join(text.lower().split())):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise ValueError(f'time is {text!r}, which is not a time of day such as "03:30"')
