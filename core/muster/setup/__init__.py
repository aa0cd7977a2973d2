"""Installing hooks and schedules, and whether each mechanism is alive."""
