"""Backup into a git repository, and restoring from it."""
