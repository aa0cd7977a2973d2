"""Command rules: matching them, and earning the right to block."""
