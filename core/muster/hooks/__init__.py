"""What agents call: one entry point, and a wire dialect for each agent."""
