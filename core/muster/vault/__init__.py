"""Markdown notes: Now blocks, the inbox, indexes, lint and search."""
