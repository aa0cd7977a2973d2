"""Each agent's profile, loaded when it is asked for."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from muster.agents import unsupported
from muster.agents.registry import NAMES
from muster.agents.spec import Instructions, Memory, Profile
from muster.base.home import Home

if TYPE_CHECKING:
    from muster.logs.reader import LogReader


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


def found_agents(home: Home, among: Iterable[str]) -> list[str]:
    """Those that are installed here."""
    folders = {agent: place(home) for agent in among if (place := profile(agent).folder)}
    return [a for a, own in folders.items() if own.is_dir() and not profile(a).only_others(own)]


def instructions() -> dict[str, Instructions]:
    """For each agent whose instruction files Muster knows."""
    return {agent: one.instructions for agent, one in profiles().items() if one.instructions}


def memories() -> dict[str, Memory]:
    """For each agent that keeps notes of its own."""
    return {agent: one.memory for agent, one in profiles().items() if one.memory}


def instruction_patterns() -> list[str]:
    """For all that some agent loads from a project."""
    known = (pattern for one in profiles().values() for pattern in one.reads)
    notes = (f"{folder}/**/*.md" for folder in unsupported.PROJECT_MEMORY)
    return sorted({*known, *unsupported.READS, *notes})


def config_trees() -> list[str]:
    """The names of folders from which some agent loads Markdown."""
    return sorted({one.config_tree for one in profiles().values() if one.config_tree})


def titles(agents: Iterable[str]) -> str:
    """Such as "A, B or C"."""
    *others, last = (profile(agent).title for agent in agents)
    return f"{', '.join(others)} or {last}" if others else last
