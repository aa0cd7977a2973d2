"""A folder for each agent, which holds all that Muster knows about it."""
