"""Installing the agents' hooks, and whether they work."""
