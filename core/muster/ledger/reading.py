"""The ledgers as they stand, and what the person confirmed of them."""

from muster.ledger.confirmations import Confirmed, Sighting, confirmed
from muster.ledger.current import Ledger, Listed, find, locate, open_ledgers, readable_ledgers
from muster.ledger.file.parsing import LedgerProblem, read_ledger_file
from muster.ledger.ledger_id import LedgerId, LedgerScope

__all__ = [
    "Confirmed",
    "Ledger",
    "LedgerId",
    "LedgerProblem",
    "LedgerScope",
    "Listed",
    "Sighting",
    "confirmed",
    "find",
    "locate",
    "open_ledgers",
    "read_ledger_file",
    "readable_ledgers",
]
