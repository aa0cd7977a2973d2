"""What a run of routing did."""

from dataclasses import dataclass, field

from muster.vault.routing.journal import Filed, Waiting


@dataclass(frozen=True, slots=True)
class RolledBack:
    file: str
    error: str


@dataclass(slots=True)
class Routing:
    filed: list[Filed] = field(default_factory=list)
    no_echo: list[Filed] = field(default_factory=list)
    restored: list[RolledBack] = field(default_factory=list)
    waiting: list[Waiting] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
