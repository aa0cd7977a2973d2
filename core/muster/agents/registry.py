"""The agents. It imports nothing, so the pre-tool hook can afford it."""

NAMES = (
    "claude",
    "copilot",
    "codex",
    "gemini",
    "opencode",
    "kilo",
    "pi",
    "cline",
    "qwen",
    "droid",
    "antigravity",
    "vscode",
    "cursor",
    "specstory",
)
"""Each is a folder here. The name is stored with every session, so it never changes."""
