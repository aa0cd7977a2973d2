"""Filing inbox lines in their notes, and the journal of where they went."""

from muster.vault.routing.journal import (
    KEPT_DAYS,
    Filed,
    RoutingPhase,
    Waiting,
    advance,
    departures,
    keep_waiting,
    last_run,
    line_id,
    waits,
)
from muster.vault.routing.owner import Owners
from muster.vault.routing.pending_notes import PendingNote
from muster.vault.routing.route import route, sole_router
from muster.vault.routing.routed import Routing
from muster.vault.routing.superseding import resembled

__all__ = [
    "KEPT_DAYS",
    "Filed",
    "Owners",
    "PendingNote",
    "Routing",
    "RoutingPhase",
    "Waiting",
    "advance",
    "departures",
    "keep_waiting",
    "last_run",
    "line_id",
    "resembled",
    "route",
    "sole_router",
    "waits",
]
