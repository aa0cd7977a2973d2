"""Which store's inbox takes a fact. One project's never enters another's repository."""

from pathlib import Path

from muster.base.home import Home
from muster.vault.folder import Vault
from muster.vault.stores import kept_apart, required_stores


def inbox_for(home: Home, here: Path, project: str, only: Path | None = None) -> Vault:
    """The vault's; failing that the project's own memory, one outside its repository first.

    `project` is a key or a name, and empty for a fact that belongs to none.
    """
    stores = required_stores(home, here, only)
    stores.sort(key=lambda store: (not store.is_vault, store.in_code))
    for store in stores:
        if not project or store.admits(project):
            return store.vault
    return kept_apart(home, here)
