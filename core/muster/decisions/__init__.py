"""The append-only record of what the person decided, and precision from their labels."""
