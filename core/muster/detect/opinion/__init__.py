"""The second opinion: the configured model reads exchanges, and code checks what it says."""
