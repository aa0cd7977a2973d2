"""The terminal app. It draws and takes keys; the core decides."""
