"""Where Claude Code keeps things, and how it shows itself."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from muster.agents.spec import Instructions, Memory, Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("CLAUDE_CONFIG_DIR") or ".claude")


def _logs(home: Home) -> list[Path]:
    """Some releases of 1.0 kept their folder among other programs' settings."""
    older = home.expand(home.env.get("XDG_CONFIG_HOME") or ".config") / "claude" / "projects"
    return [folder(home) / "projects", *filter(os.path.isdir, [older])]


def _project_files(home: Home, root: Path) -> Iterator[Path]:
    yield from (root / name for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"))
    yield from sorted((root / ".claude" / "rules").rglob("*.md"))
    yield _project_memory(home, root)[0] / "MEMORY.md"


def _dashed(path: Path) -> str:
    return re.sub("[^A-Za-z0-9]", "-", str(path))


def _project_memory(home: Home, root: Path) -> list[Path]:
    """Its own place, and the one to which people move it to have it under git."""
    return [folder(home) / "projects" / _dashed(root) / "memory", root / ".claude" / "memory"]


def _project_of(memory: Path) -> Path | None:
    """A dash in the name may stand for any sign, so only the disk can say which."""
    name = memory.parent.name
    paths = [Path(f"{name[0]}:/" if name[1:3] == "--" and name[0] != "-" else "/")]
    while paths:
        if _dashed(path := paths.pop()) == name:
            return path
        with suppress(OSError):
            paths += [one for one in path.iterdir() if f"{name}-".startswith(f"{_dashed(one)}-")]
    return None


def _memory(home: Home) -> list[Path]:
    return [index.parent for index in sorted(folder(home).glob("projects/*/memory/MEMORY.md"))]


PROFILE = Profile(
    title="Claude Code",
    folder=folder,
    variables=("CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"),
    logs=_logs,
    instructions=Instructions(
        user_file=lambda home: folder(home) / "CLAUDE.md",
        project_files=_project_files,
        more_user_files=lambda home: sorted((folder(home) / "rules").rglob("*.md")),
        follows_imports=True,
        rule_files=("CLAUDE.md", ".claude/CLAUDE.md"),
        project_folders=(".claude",),
        stems=("claude", "memory"),
    ),
    memory=Memory(
        _memory,
        "MEMORY.md",
        loaded_lines=200,
        loaded_bytes=25_000,
        of_project=_project_memory,
        project_of=_project_of,
    ),
    skills="skills",
    reads=(
        "CLAUDE.md",
        "CLAUDE.local.md",
        ".claude/CLAUDE.md",
        ".claude/rules/**/*.md",
        ".claude/skills/**/*.md",
        ".claude/commands/**/*.md",
        ".claude/agents/**/*.md",
        ".claude/memory/**/*.md",
        ".claude/agent-memory/**/*.md",
    ),
    config_tree=".claude",
    preset='claude -p --safe-mode --tools "" --strict-mcp-config --disable-slash-commands'
    ' --no-session-persistence --system-prompt "Reply with JSON only."',
    provider="Anthropic, or the provider that it is set to use",
    marks=("CLAUDECODE",),
    session_variable="CLAUDE_CODE_SESSION_ID",
)
