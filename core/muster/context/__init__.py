"""What an agent is given: clauses, memory tiers and triggers, within a budget."""
