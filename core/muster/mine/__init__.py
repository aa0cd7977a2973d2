"""Import, then detect and replay; export and forget."""
