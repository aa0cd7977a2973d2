"""The generated indexes, and the banner on top of them."""

from muster.vault.banner import banner_change, banner_text
from muster.vault.generated import REGISTRY
from muster.vault.indexes import Row, plan_from, plan_indexes, rows_now, rows_on_disk

__all__ = [
    "REGISTRY",
    "Row",
    "banner_change",
    "banner_text",
    "plan_from",
    "plan_indexes",
    "rows_now",
    "rows_on_disk",
]
