"""From a proposal to an entry, and every later change to one."""

from muster.ledger.changes.adoption import adopt, difference, restore
from muster.ledger.changes.filing import (
    close_entries,
    closest,
    closest_two,
    keep_apart,
    ledgers_for,
    undecided_places,
)
from muster.ledger.changes.ledger_plan import LedgerPlan
from muster.ledger.changes.lifecycle import (
    MAX_CLAUSES,
    LedgerFull,
    join,
    merge,
    new_sightings,
    promote,
    retire,
    reword,
)
from muster.ledger.changes.overrides import STALE_AFTER, keep, last_kept, override, overrides
from muster.ledger.changes.proposals import (
    MOVED_ON,
    ClauseProposal,
    find_proposal,
    pending,
    propose,
    reject,
)
from muster.ledger.changes.wording import Fault, Gate, GateFailed, faults, require_sound
from muster.ledger.file.writing import check_writable, entry_lines
from muster.ledger.skill import skill_change, skill_text

__all__ = [
    "MAX_CLAUSES",
    "MOVED_ON",
    "STALE_AFTER",
    "ClauseProposal",
    "Fault",
    "Gate",
    "GateFailed",
    "LedgerFull",
    "LedgerPlan",
    "adopt",
    "check_writable",
    "close_entries",
    "closest",
    "closest_two",
    "difference",
    "entry_lines",
    "faults",
    "find_proposal",
    "join",
    "keep",
    "keep_apart",
    "last_kept",
    "ledgers_for",
    "merge",
    "new_sightings",
    "override",
    "overrides",
    "pending",
    "promote",
    "propose",
    "reject",
    "require_sound",
    "restore",
    "retire",
    "reword",
    "skill_change",
    "skill_text",
    "undecided_places",
]
