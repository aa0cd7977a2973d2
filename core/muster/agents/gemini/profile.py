"""Where Gemini CLI keeps things, and how it shows itself."""

from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    """Its variable names the folder above."""
    return home.expand(home.env.get("GEMINI_CLI_HOME") or "~") / ".gemini"


PROFILE = Profile(
    title="Gemini CLI",
    folder=folder,
    variables=("GEMINI_CLI_HOME",),
    logs=lambda home: [folder(home) / "tmp"],
    reads=("GEMINI.md", ".gemini/GEMINI.md", ".gemini/skills/**/*.md"),
    config_tree=".gemini",
    marks=("GEMINI_CLI",),
)
