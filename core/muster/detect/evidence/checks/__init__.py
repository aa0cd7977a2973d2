"""What tool calls show: which were checks, how they ended, and what was edited."""
