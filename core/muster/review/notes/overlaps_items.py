"""An agent's memory that contradicts the vault, or says the same a second time."""

from collections.abc import Sequence

from muster.base.home import Home
from muster.review.item import Item, Kind
from muster.review.vault_look import catalogs, configured_catalog


def _items(home: Home) -> Sequence[Item]:
    if not (catalog := configured_catalog(home)):
        return []
    if not (stores := [store for store, _ in catalogs(home) if not store.is_vault]):
        return []
    from muster.review.notes.overlap_item import overlap_items  # brings search with it

    items = [item for store in stores for item in overlap_items(catalog, store)]
    return sorted(items, key=lambda item: item.urgency)


KIND = Kind(
    "overlap", ("memory overlaps your notes", "memories overlap your notes"), "Settle", _items
)
