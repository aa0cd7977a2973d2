"""Where Cursor keeps things, and how it shows itself."""

from collections.abc import Iterator
from pathlib import Path

from muster.agents.editor_folders import VARIABLES, user_folders
from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.user / ".cursor"


def _logs(home: Home) -> Iterator[Path]:
    """Not all of `projects`, which also holds terminals' output and tools' descriptions."""
    yield from sorted(folder(home).glob("projects/*/agent-transcripts"))
    yield from (user / "globalStorage" / "state.vscdb" for user in user_folders(home, "Cursor"))


PROFILE = Profile(
    title="Cursor",
    folder=folder,
    variables=VARIABLES,
    logs=_logs,
    readers=("reader", "store_reader"),
    reads=(
        ".cursorrules",
        ".cursor/rules/**/*.mdc",
        ".cursor/rules/**/*.md",
        ".cursor/skills/**/*.md",
        ".cursor/commands/*.md",
    ),
    config_tree=".cursor",
    marks=("CURSOR_AGENT",),
)
