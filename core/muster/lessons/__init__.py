"""From a caught mistake to a proposal: drafts, gates, recurrence and rule candidates."""
