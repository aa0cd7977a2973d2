"""Each agent's profile, loaded when it is asked for."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from muster.agents.registry import NAMES
from muster.agents.spec import Profile
from muster.base.home import Home

if TYPE_CHECKING:
    from muster.logs.reader import LogReader

AGENTS = ("claude", "copilot", "codex")


def profile(agent: str) -> Profile:
    found: Profile = import_module(f"muster.agents.{agent}.profile").PROFILE
    return found


def profiles() -> dict[str, Profile]:
    return {agent: profile(agent) for agent in NAMES}


def reader(agent: str, module: str) -> "LogReader":
    found: LogReader = import_module(f"muster.agents.{agent}.{module}").READER
    return found


def agent_folder(home: Home, agent: str) -> Path:
    if not (folder := profile(agent).folder):
        raise LookupError(f"the profile of {agent} names no folder")
    return folder(home)


def found_agents(home: Home, among: Iterable[str] = AGENTS) -> list[str]:
    """Those that are installed here."""
    return [agent for agent in among if agent_folder(home, agent).is_dir()]


def titles(agents: Iterable[str]) -> str:
    """Such as "A, B or C"."""
    *others, last = (profile(agent).title for agent in agents)
    return f"{', '.join(others)} or {last}" if others else last
