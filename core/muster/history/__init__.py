"""A reader for each agent's logs, the stored turns, and search over them."""
