"""Atlas.md: a clause's life, and which clauses fit a task."""
