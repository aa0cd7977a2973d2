"""Where Qwen Code keeps things, and how it shows itself."""

from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("QWEN_HOME") or ".qwen")


def _projects(home: Home) -> Path:
    return home.expand(home.env.get("QWEN_RUNTIME_DIR") or folder(home)) / "projects"


def _session_log(home: Home, session: str) -> Path | None:
    logs = _projects(home).glob("*/chats/*.jsonl")
    return next((log for log in logs if log.stem == session), None)


PROFILE = Profile(
    title="Qwen Code",
    folder=folder,
    variables=("QWEN_HOME", "QWEN_RUNTIME_DIR"),
    logs=lambda home: [_projects(home)],
    session_log=_session_log,
    reads=("QWEN.md",),
    marks=("QWEN_CODE",),
)
