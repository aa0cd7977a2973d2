"""Where Claude Code keeps things, and how it shows itself."""

import re
from collections.abc import Iterator
from pathlib import Path

from muster.agents.spec import Instructions, Memory, Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("CLAUDE_CONFIG_DIR") or ".claude")


def _project_files(home: Home, root: Path) -> Iterator[Path]:
    yield from (root / name for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"))
    yield from sorted((root / ".claude" / "rules").rglob("*.md"))
    project = re.sub("[^A-Za-z0-9]", "-", str(root))
    yield folder(home) / "projects" / project / "memory" / "MEMORY.md"


def _memory(home: Home) -> list[Path]:
    return [index.parent for index in sorted(folder(home).glob("projects/*/memory/MEMORY.md"))]


PROFILE = Profile(
    title="Claude Code",
    folder=folder,
    variables=("CLAUDE_CONFIG_DIR",),
    logs=lambda home: [folder(home) / "projects"],
    instructions=Instructions(
        user_file=lambda home: folder(home) / "CLAUDE.md",
        project_files=_project_files,
        more_user_files=lambda home: sorted((folder(home) / "rules").rglob("*.md")),
        follows_imports=True,
        rule_files=("CLAUDE.md", ".claude/CLAUDE.md"),
        project_folders=(".claude",),
        stems=("claude", "memory"),
    ),
    memory=Memory(_memory, "MEMORY.md", loaded_lines=200, loaded_bytes=25_000),
    skills="skills",
    config_tree=".claude",
    preset='claude -p --safe-mode --tools "" --strict-mcp-config --disable-slash-commands'
    ' --no-session-persistence --system-prompt "Reply with JSON only."',
    marks=("CLAUDECODE",),
    session_variable="CLAUDE_CODE_SESSION_ID",
)
