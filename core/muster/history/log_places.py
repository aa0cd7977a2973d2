"""Where logs are looked for."""

from dataclasses import dataclass
from pathlib import Path

from muster.agents.profiles import agent_folder
from muster.base.errors import MusterError
from muster.base.git import repository_root
from muster.base.home import Home
from muster.history.settings import history_settings

SPECSTORY = Path(".specstory", "history")

_LOGS = {
    "claude": ("projects",),
    "codex": ("sessions", "archived_sessions"),
    "copilot": ("session-state", "session-store.db"),
    "gemini": ("tmp",),
}


@dataclass(frozen=True, slots=True)
class LogPlace:
    agent: str
    """Empty for a folder from the settings, which may hold any agent's logs."""
    path: Path


def places(home: Home) -> list[LogPlace]:
    """Each project that history knows is searched for SpecStory exports too."""
    found = [
        LogPlace(agent, agent_folder(home, agent) / name)
        for agent, names in _LOGS.items()
        for name in names
    ]
    if here := home.env.get("PWD"):
        found.append(LogPlace("specstory", (repository_root(Path(here)) or Path(here)) / SPECSTORY))
    folders = history_settings(home).folders
    if not all(folder.strip() and min(folder) >= " " for folder in folders):
        raise MusterError(
            f"{home.settings_file}: a [history] folder is empty or has a control character",
            hint="Write a Windows path in single quotes: 'C:\\temp\\new'.",
        )
    return found + [LogPlace("", home.expand(folder)) for folder in folders]
