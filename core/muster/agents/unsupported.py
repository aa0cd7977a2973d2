"""The little that is known of agents that have no folder here."""

MARKS = {"AI_AGENT": "an agent"}
PROJECT_MEMORY = {
    "memory-bank": "Cline memory bank",
    "docs/memory-bank": "Cline memory bank",
    "cline_docs": "Cline memory bank",
    ".kilocode/rules/memory-bank": "Kilo memory bank",
    ".serena/memories": "Serena memory",
}
"""Folders of notes in a project, and what each is."""
READS = (
    ".windsurfrules",
    ".windsurf/rules/*.md",
    "docs/agent-memory/**/*.md",
)
"""As a profile's `reads`."""
