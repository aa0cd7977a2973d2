"""The `[model]` section of config.toml, and the command that it stands for."""

import os
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from muster.agents.profiles import profiles
from muster.agents.spec import Seclusion, no_seclusion
from muster.base.home import Home
from muster.base.redact import redact
from muster.base.settings import section
from muster.base.text import one_line

PRESETS = {agent: one.preset for agent, one in profiles().items() if one.preset}
PRESETS["llm"] = "llm --no-stream --no-log"

if TYPE_CHECKING:  # a checker cannot follow an enum whose members are computed
    Preset = StrEnum
else:
    Preset = StrEnum("Preset", {name: name for name in PRESETS})


@dataclass(frozen=True, slots=True)
class ModelSettings:
    preset: Preset | None = None
    name: str = ""
    """Passed to a preset's program as --model."""
    command: tuple[str, ...] = ()
    timeout: float = 120
    max_calls: int = 100
    second_opinion: bool | None = None
    """Unset is off too, but is still offered."""
    exclude_projects: tuple[str, ...] = ()
    exclude_agents: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.preset and self.command:
            raise ValueError("preset and command are both set; one of them is enough")
        if not self.timeout > 0 or self.max_calls < 1:
            raise ValueError("timeout and max_calls must be above 0")
        if unknown := self.excluded_agents - set(profiles()):  # a typo must not send its logs
            known = ", ".join(profiles())
            raise ValueError(f"exclude_agents has {min(unknown)!r}, which is none of: {known}")

    @property
    def excluded_agents(self) -> set[str]:
        """Each may be typed as its name or its title."""
        titles = {one.title.lower(): agent for agent, one in profiles().items()}
        typed = (name.strip().lower() for name in self.exclude_agents)
        return {titles.get(name, name) for name in typed}

    @property
    def label(self) -> str:
        """What reports call this model."""
        if self.preset:
            return f"{self.preset} {self.name}".strip()
        return self.name or one_line(redact(" ".join(Path(w).name for w in self.command)), 60)

    def seclusion(self, home: Home) -> AbstractContextManager[Seclusion]:
        agent = profiles().get(self.preset or "")
        return agent.seclusion(home) if agent else no_seclusion(home)

    @property
    def arguments(self) -> list[str]:
        if not self.preset:
            return list(self.command)
        return _split(PRESETS[self.preset]) + (["--model", self.name] if self.name else [])


def model_settings(home: Home) -> ModelSettings:
    settings = section(home, "model", ModelSettings)
    command = list(settings.command)
    if len(command) == 1 and not os.path.isfile(home.expand(command[0])):
        command = _split(command[0])
    if command and ("/" in command[0] or "\\" in command[0]):
        command[0] = str(home.expand(command[0]))
    return replace(settings, command=tuple(command))


def _split(line: str) -> list[str]:
    """Words of a command typed as one string. Backslashes stay, for Windows paths."""
    return ["".join(parts) for parts in re.findall(r'"([^"]*)"|\'([^\']*)\'|(\S+)', line)]
