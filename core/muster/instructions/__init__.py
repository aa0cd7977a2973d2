"""A project's instruction files, checked against its repository."""
