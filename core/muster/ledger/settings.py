"""The `[ledger]` section of config.toml."""

from dataclasses import dataclass

from muster.base.git import repository_root
from muster.base.home import Home
from muster.base.settings import section


@dataclass(frozen=True, slots=True)
class LedgerSettings:
    confirm_stop: bool = True
    """False lets an agent or a script write to a ledger with no person to confirm."""


def ledger_settings(home: Home) -> LedgerSettings:
    return section(home, "ledger", LedgerSettings)


def stop_is_lifted(home: Home) -> bool:
    """Only the person's own settings count: not a file that a repository brought along."""
    if ledger_settings(home).confirm_stop:
        return False
    root = repository_root(home.config.resolve())
    return root is None or home.user.resolve().is_relative_to(root)
