"""Which ledger: a project's own, its private one, or the one for all projects."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class LedgerScope(StrEnum):
    REPOSITORY = "repository"
    PRIVATE = "private"
    EVERYWHERE = "all"


@dataclass(frozen=True, slots=True)
class LedgerId:
    """Known by its project, not its path, so that every clone and worktree shares one trust."""

    scope: LedgerScope
    project: str
    """Empty for all projects. A file that belongs to no project is its own, by path."""
    path: Path = field(compare=False)

    def ref(self, entry_id: str) -> str:
        return f"{self.scope}:{self.project}#{entry_id}"

    def label(self, entry_id: str) -> str:
        return entry_id if self.scope is LedgerScope.REPOSITORY else f"{self.scope}/{entry_id}"

    def applies_to(self, project: str) -> bool:
        return self.scope is LedgerScope.EVERYWHERE or self.project == project
