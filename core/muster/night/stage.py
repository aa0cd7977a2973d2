"""What the stages of one night share, and what each leaves behind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.decisions.record import decide
from muster.model.client import Model, find_model
from muster.night import vault_git
from muster.vault.folder import Vault, configured_vault, mark_in_use
from muster.vault.inbox_routing import Routing
from muster.vault.linting import LintFinding
from muster.vault.settings import vault_settings

NO_VAULT = "no vault is set up"


class Status(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class StageResult:
    name: str
    status: Status
    seconds: float
    detail: str = ""
    """What was done, or why the stage was skipped."""
    error: str | None = None
    hint: str = ""
    findings: tuple[str, ...] = ()


class Skipped(Exception):
    """Raised by a stage that has nothing to do, with the reason."""


@dataclass
class Night:
    home: Home
    since: datetime
    """What the report covers: from the last whole night, or from midnight if that is earlier."""
    dry_run: bool = False
    outcomes: list[StageResult] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    """Those of the stage now running."""
    changes: list[Change] = field(default_factory=list)
    lint_before: Sequence[LintFinding] | None = None
    routing: Routing = field(default_factory=Routing)
    urgent: int | None = None

    @cached_property
    def model(self) -> Model | None:
        """One for the whole night, so that the stages share its budget of calls."""
        return None if self.dry_run else find_model(self.home)

    def vault(self) -> Vault:
        if (vault := configured_vault(self.home)) is None:
            raise Skipped(NO_VAULT)
        if not self.dry_run:
            mark_in_use(vault)
        return vault

    def why_not_write(self) -> str:
        """Empty when this machine may change the vault now."""
        vault, settings = self.vault(), vault_settings(self.home)
        if not settings.writes_here:
            return f"the night on {settings.writer} writes to this vault"
        return "a merge or rebase is under way there" if vault_git.unfinished_merge(vault) else ""

    def writable_vault(self) -> Vault:
        if reason := self.why_not_write():
            raise Skipped(reason)
        return self.vault()

    def unless_dry(self, would: str) -> None:
        if self.dry_run:
            raise Skipped(f"dry run: would {would}")

    def write(self, summary: str, changes: Iterable[Change]) -> str:
        """Apply changes to the vault, and say how many."""
        real = [change for change in changes if change]
        self.unless_dry(f"change {count(len(real), 'file')}")
        if real:
            vault_git.remember(self.vault(), real)
            decide(self.home, summary, changes=real, by_person=False)
            self.changes += real
        return f"{count(len(real), 'file')} changed"


def raise_failures(failures: Sequence[str]) -> None:
    if failures:
        more = f" (and {len(failures) - 1} more)" if len(failures) > 1 else ""
        raise MusterError(
            f"{failures[0]}{more}", hint="Nothing was lost. The next run tries again."
        )
