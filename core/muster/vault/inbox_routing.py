"""Filing inbox lines in their notes. `routing/journal.py` says where they went."""

from muster.vault.routing.new_note import new_note
from muster.vault.routing.pending_notes import PendingNote
from muster.vault.routing.route import route, sole_router
from muster.vault.routing.routed import Routing
from muster.vault.routing.standing import InboxStanding, standing_of

__all__ = [
    "InboxStanding",
    "PendingNote",
    "Routing",
    "new_note",
    "route",
    "sole_router",
    "standing_of",
]
