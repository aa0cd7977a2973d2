"""The `[history]` section of config.toml."""

from dataclasses import dataclass, field

from muster.base.home import Home
from muster.base.settings import section


@dataclass(frozen=True, slots=True)
class HistorySettings:
    folders: tuple[str, ...] = ()
    """More places to find logs, such as another machine's."""
    exclude: tuple[str, ...] = ()
    """Projects that are never imported: names, keys or folders, with `*` for any text."""
    aliases: dict[str, str] = field(default_factory=dict)
    """From a project's old key or folder to its present one."""


def history_settings(home: Home) -> HistorySettings:
    return section(home, "history", HistorySettings)
