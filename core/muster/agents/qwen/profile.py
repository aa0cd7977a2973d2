"""Where Qwen Code keeps things, and how it shows itself."""

from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("QWEN_HOME") or ".qwen")


PROFILE = Profile(
    title="Qwen Code",
    folder=folder,
    variables=("QWEN_HOME", "QWEN_RUNTIME_DIR"),
    logs=lambda home: [home.expand(home.env.get("QWEN_RUNTIME_DIR") or folder(home)) / "projects"],
    reads=("QWEN.md",),
    marks=("QWEN_CODE",),
)
