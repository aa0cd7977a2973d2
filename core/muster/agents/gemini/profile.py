"""Where Gemini CLI keeps things, and how it shows itself."""

import os
from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    """Its variable names the folder above."""
    return home.expand(home.env.get("GEMINI_CLI_HOME") or "~") / ".gemini"


def _logs(home: Home) -> list[Path]:
    """The macOS sandbox cannot write to the usual folder."""
    sandboxed = folder(home).parent / ".cache" / ".gemini" / "tmp"
    return [folder(home) / "tmp", *filter(os.path.isdir, [sandboxed])]


def _only_antigravity(shared: Path) -> bool:
    own = ("settings.json", "tmp", "extensions")
    return any(shared.glob("antigravity*")) and not any(os.path.exists(shared / n) for n in own)


PROFILE = Profile(
    title="Gemini CLI",
    folder=folder,
    only_others=_only_antigravity,
    variables=("GEMINI_CLI_HOME",),
    logs=_logs,
    reads=("GEMINI.md", ".gemini/GEMINI.md", ".gemini/skills/**/*.md"),
    config_tree=".gemini",
    marks=("GEMINI_CLI",),
)
