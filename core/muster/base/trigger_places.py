"""Where triggers.md is read from. The pre-tool hook imports this."""

TRIGGERS = "triggers.md"
TRIGGER_PLACES = tuple(
    folder + TRIGGERS for folder in ("", "memory/", "memory-bank/", "docs/agent-memory/")
)
"""Below a repository or the vault."""
