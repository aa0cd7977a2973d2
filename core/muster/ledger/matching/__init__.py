"""Which clauses fit a task, a path or a command."""
