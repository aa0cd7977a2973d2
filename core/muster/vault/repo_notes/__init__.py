"""The notes that belong to a repository."""
