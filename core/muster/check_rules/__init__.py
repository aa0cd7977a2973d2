"""Rules that need the evidence: a check that must have passed, or a claim that must stand."""
