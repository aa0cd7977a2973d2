"""Asking the notes a question: SQLite FTS5 finds the words, and Python ranks the lines."""
