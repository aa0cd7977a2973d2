"""What agents call: one entry point, and what Muster does at each event."""
