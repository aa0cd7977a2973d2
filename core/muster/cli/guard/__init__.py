"""`muster guard`."""
