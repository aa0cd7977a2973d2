"""The stores as the Notes kinds see them. Listing their files is most of their cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from muster.base.database import kept_open
from muster.base.home import Home

if TYPE_CHECKING:
    from muster.vault.catalog import Catalog
    from muster.vault.stores import MemoryStore

Catalogs: TypeAlias = "list[tuple[MemoryStore, Catalog]]"

_seen: ContextVar["dict[Path, Catalogs]"] = ContextVar("seen")


@contextmanager
def one_look() -> Iterator[None]:
    """Kinds that are listed within this share one listing of each store, and the databases."""
    token = _seen.set(_seen.get({}))
    try:
        with kept_open():
            yield
    finally:
        _seen.reset(token)


def catalogs(home: Home) -> Catalogs:
    """Of the vault, and of every project's memory."""
    from muster.setup.memory_folders import home_stores  # the first frame does without it

    seen = _seen.get({})
    if home.config not in seen:
        seen[home.config] = [(store, _read(store)) for store in home_stores(home)]
    return seen[home.config]


def configured_catalog(home: Home) -> "Catalog | None":
    return next((catalog for store, catalog in catalogs(home) if store.is_vault), None)


def _read(store: "MemoryStore") -> "Catalog":
    from muster.vault.catalog import read_catalog  # heavy, and many people have no store

    return read_catalog(store.vault)
