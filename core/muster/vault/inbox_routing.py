"""Filing inbox lines in their notes. `routing/journal.py` says where they went."""

from muster.vault.routing.owner import Owners
from muster.vault.routing.pending_notes import PendingNote
from muster.vault.routing.route import route, sole_router
from muster.vault.routing.routed import Routing
from muster.vault.routing.superseding import resembled

__all__ = ["Owners", "PendingNote", "Routing", "resembled", "route", "sole_router"]
