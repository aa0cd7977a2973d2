"""The vault as the Notes kinds see it. Listing its files is most of their cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from muster.base.home import Home
from muster.vault.folder import configured_vault

if TYPE_CHECKING:
    from muster.vault.catalog import Catalog

_seen: ContextVar["dict[Path, Catalog]"] = ContextVar("seen")


@contextmanager
def one_look() -> Iterator[None]:
    """Kinds that are listed within this share one listing of the vault."""
    token = _seen.set(_seen.get({}))
    try:
        yield
    finally:
        _seen.reset(token)


def configured_catalog(home: Home) -> "Catalog | None":
    seen = _seen.get({})
    if home.config not in seen and (vault := configured_vault(home)):
        from muster.vault.catalog import read_catalog  # heavy, and most people start with no vault

        seen[home.config] = read_catalog(vault)
    return seen.get(home.config)
