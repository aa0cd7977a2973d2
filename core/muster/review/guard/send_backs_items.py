"""Claims that a rule would send back, to be labelled. Each real sending back reaches Today."""

from functools import partial

from muster.review.guard.firings_items import firing_items
from muster.review.item import Kind

KIND = Kind(
    "guard_send_backs",
    ("claim was sent back", "claims were sent back"),
    "Check",
    partial(firing_items, claims=True),
    seconds=8,
)
