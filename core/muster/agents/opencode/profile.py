"""Where OpenCode keeps things, and how it shows itself. The places are the same on every system."""

from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def config_folder(home: Home, program: str) -> Path:
    return home.expand(home.env.get("XDG_CONFIG_HOME") or ".config") / program


def log_places(home: Home, program: str) -> list[Path]:
    """Not the whole data folder, which also holds snapshots and worktrees."""
    data = home.expand(home.env.get("XDG_DATA_HOME") or ".local/share") / program
    chosen = data / (home.env.get(f"{program.upper()}_DB") or f"{program}.db")
    return [*sorted({chosen, *data.glob("*.db")}), *data.glob("storage/session")]


def _database_of(home: Home, session: str) -> Path | None:
    from muster.agents.opencode.reader import holds

    databases = (place for place in log_places(home, "opencode") if place.is_file())
    return next((path for path in databases if holds(path, session)), None)


PROFILE = Profile(
    title="OpenCode",
    folder=lambda home: config_folder(home, "opencode"),
    variables=("XDG_CONFIG_HOME", "XDG_DATA_HOME", "OPENCODE_DB"),
    logs=lambda home: log_places(home, "opencode"),
    session_log=_database_of,
    readers=("reader", "storage_reader"),
    marks=("OPENCODE",),
)
