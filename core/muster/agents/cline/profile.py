"""Where Cline keeps things."""

from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("CLINE_DIR") or ".cline")


def _logs(home: Home) -> list[Path]:
    data = home.expand(home.env.get("CLINE_DATA_DIR") or folder(home) / "data")
    sessions = home.expand(home.env.get("CLINE_SESSION_DATA_DIR") or data / "sessions")
    return [sessions, *data.glob("tasks")]


def _session_log(home: Home, session: str) -> Path | None:
    name = Path(session).name
    log = _logs(home)[0] / name / f"{name}.messages.json"
    return log if log.parent.is_dir() else None


PROFILE = Profile(
    title="Cline",
    folder=folder,
    variables=("CLINE_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR"),
    logs=_logs,
    readers=("reader", "task_reader"),
    session_log=_session_log,
    reads=(".clinerules", ".clinerules/**/*.md"),
)
