"""The inboxes of a home, and the stores that each one's facts may go on to."""

from collections.abc import Sequence
from pathlib import Path

from muster.base.home import Home
from muster.setup.memory_folders import home_stores
from muster.vault.folder import INBOX, Vault
from muster.vault.inbox import read_inbox
from muster.vault.stores import MemoryStore


def with_inbox(stores: Sequence[MemoryStore]) -> list[Vault]:
    return [
        store.vault for store in stores if store.is_vault or (store.vault.root / INBOX).exists()
    ]


def stores_beside(vault: Vault, *also: Path) -> list[MemoryStore]:
    """None unless a line is from some project: finding them takes a look at the history."""
    has_project = any(line.project for line in read_inbox(vault).lines)
    return home_stores(vault.home, *also) if has_project else []


def other_inboxes(home: Home) -> list[Vault]:
    """Those that are not the vault's."""
    return with_inbox([store for store in home_stores(home) if not store.is_vault])
