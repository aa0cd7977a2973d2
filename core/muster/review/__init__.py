"""What needs a person today. Each kind of item is a module."""
