"""The [golden] section of the settings."""

from dataclasses import dataclass

from muster.base.home import Home
from muster.base.settings import section


@dataclass(frozen=True, slots=True)
class GoldenSettings:
    expire_days: int = 90
    """How long a proposed or extended question is trusted."""
    lapse_days: int = 7
    """How long a candidate waits to be read."""
    auto_promote: bool = False

    def __post_init__(self) -> None:
        if not (1 <= self.expire_days <= 3650 and 1 <= self.lapse_days <= 3650):
            raise ValueError("expire_days and lapse_days must be from 1 to 3650")


def golden_settings(home: Home) -> GoldenSettings:
    return section(home, "golden", GoldenSettings)
