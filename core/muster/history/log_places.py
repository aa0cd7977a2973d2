"""Where logs are looked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from muster.agents.profiles import profiles
from muster.base.errors import MusterError
from muster.base.git import repository_root
from muster.base.home import Home
from muster.history.settings import history_settings


@dataclass(frozen=True, slots=True)
class LogPlace:
    agent: str
    """Empty for a folder from the settings, which may hold any agent's logs."""
    path: Path


def places(home: Home) -> list[LogPlace]:
    """Each project that history knows is searched too: see `project_places`."""
    found = [
        LogPlace(agent, path)
        for agent, one in sorted(profiles().items())
        for path in one.logs(home)
    ]
    if here := home.env.get("PWD"):
        found += project_places([repository_root(Path(here)) or Path(here)])
    folders = history_settings(home).folders
    if not all(folder.strip() and min(folder) >= " " for folder in folders):
        raise MusterError(
            f"{home.settings_file}: a [history] folder is empty or has a control character",
            hint="Write a Windows path in single quotes: 'C:\\temp\\new'.",
        )
    return found + [LogPlace("", home.expand(folder)) for folder in folders]


def project_places(projects: Iterable[Path]) -> list[LogPlace]:
    """For the agents that write their logs into the project."""
    inside = [(agent, name) for agent, one in profiles().items() for name in one.project_logs]
    return [LogPlace(agent, root / name) for root in projects for agent, name in inside]
