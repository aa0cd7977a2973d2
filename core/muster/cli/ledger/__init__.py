"""`muster ledger`."""
