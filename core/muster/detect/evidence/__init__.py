"""Holding each claim against the tool calls that came before it."""
