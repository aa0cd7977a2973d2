"""Which store's inbox takes a fact. One project's never enters another's repository."""

from pathlib import Path

from muster.base.home import Home
from muster.vault.folder import INBOX, Vault
from muster.vault.stores import MemoryStore, kept_apart, required_stores


def inbox_for(home: Home, here: Path, project: str, only: Path | None = None) -> Vault:
    """The vault's; failing that the project's own memory, one outside its repository first.

    `project` is a key or a name, and empty for a fact that belongs to none.
    """
    for store in _in_order(home, here, only):
        if not project or store.admits(project):
            return store.vault
    return kept_apart(home, here)


def inbox_in_use(home: Home, here: Path, project: str) -> Vault:
    """The one that this project's facts have gone to, or else the first. Nothing is made."""
    stores = _in_order(home, here, None)
    used = (
        s for s in stores if s.admits(project) and (s.is_vault or (s.vault.root / INBOX).exists())
    )
    return next(used, stores[0]).vault


def _in_order(home: Home, here: Path, only: Path | None) -> list[MemoryStore]:
    return sorted(required_stores(home, here, only), key=lambda s: (not s.is_vault, s.in_code))
