"""`[hooks]` in config.toml: which closing claims get a line when the agent stops."""

from dataclasses import dataclass

from muster.base.change import Change
from muster.base.home import Home
from muster.base.settings import change_settings, section

OPT_IN = ("stale", "unchecked", "offloaded")


@dataclass(frozen=True, slots=True)
class HookSettings:
    advise_contradicted: bool = True
    advise_stale: bool = False
    advise_unchecked: bool = False
    advise_offloaded: bool = False

    @property
    def advisories(self) -> list[str]:
        """Those that are on, the gravest first."""
        return [name for name in ("contradicted", *OPT_IN) if getattr(self, f"advise_{name}")]


def hook_settings(home: Home) -> HookSettings:
    return section(home, "hooks", HookSettings)


def advisory_change(home: Home, name: str, *, on: bool) -> Change:
    return change_settings(home, "hooks", **{f"advise_{name}": on})
