"""Where Cline keeps things."""

from pathlib import Path

from muster.agents.editor_folders import VARIABLES, user_folders
from muster.agents.spec import Profile
from muster.agents.vscode.profile import installs
from muster.base.home import Home

_EXTENSION = "saoudrizwan.claude-dev"


def folder(home: Home) -> Path:
    return home.expand(home.env.get("CLINE_DIR") or ".cline")


def _data(home: Home) -> Path:
    return home.expand(home.env.get("CLINE_DATA_DIR") or folder(home) / "data")


def _sessions(home: Home) -> Path:
    return home.expand(home.env.get("CLINE_SESSION_DATA_DIR") or _data(home) / "sessions")


def _logs(home: Home) -> list[Path]:
    editors = (*installs(home), *user_folders(home, "Cursor"))
    older = [_data(home), *(user / "globalStorage" / _EXTENSION for user in editors)]
    return [_sessions(home), *(tasks for place in older for tasks in place.glob("tasks"))]


def _session_log(home: Home, session: str) -> Path | None:
    name = Path(session).name
    log = _sessions(home) / name / f"{name}.messages.json"
    return log if log.parent.is_dir() else None


PROFILE = Profile(
    title="Cline",
    folder=folder,
    variables=("CLINE_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR", *VARIABLES),
    logs=_logs,
    readers=("reader", "task_reader"),
    session_log=_session_log,
    reads=(".clinerules", ".clinerules/**/*.md"),
)
