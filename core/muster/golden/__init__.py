"""Golden questions: the nightly test of the vault."""
