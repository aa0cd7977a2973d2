"""`[context]` in config.toml."""

from dataclasses import dataclass

from muster.base.home import Home
from muster.base.settings import section

LEAST_BUDGET = 400


@dataclass(frozen=True, slots=True)
class ContextSettings:
    budget: int = 2_000
    """Characters given at a session's start."""
    task_days: int = 7
    """A task that nobody has written to for this long stops loading."""
    always_loaded_kb: int = 25
    recall: bool = False
    """Give the agent the lines of the notes that answer a prompt."""

    def __post_init__(self) -> None:
        if self.budget < LEAST_BUDGET:
            raise ValueError(f"budget must be {LEAST_BUDGET} characters or more")
        if self.task_days < 1 or self.always_loaded_kb < 1:
            raise ValueError("task_days and always_loaded_kb must be 1 or more")


def context_settings(home: Home) -> ContextSettings:
    return section(home, "context", ContextSettings)
