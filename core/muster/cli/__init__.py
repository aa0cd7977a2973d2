"""The command line: a file for each command group, loaded on use."""
