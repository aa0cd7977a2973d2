"""One person's Muster: its folders and the environment that locates their agents."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from muster.base.folders import folders, user_folder


class Home(NamedTuple):
    """Passed to whatever touches the disk, so that a test or the demo can stand in another."""

    config: Path
    data: Path
    cache: Path
    user: Path
    env: Mapping[str, str]
    in_app: bool = False
    """Keys pressed in the app are the person's, though an editor may mark its own terminals."""

    def __repr__(self) -> str:
        return f"Home({self.user})"  # the environment may hold keys

    @classmethod
    def find(cls, env: Mapping[str, str] | None = None) -> "Home":
        env = _own_environment() if env is None else dict(env)
        config, data, cache = map(Path, folders(env))
        return cls(config, data, cache, Path(user_folder(env)), env)

    @property
    def settings_file(self) -> Path:
        return self.config / "config.toml"

    @property
    def history_db(self) -> Path:
        return self.data / "history.db"

    @property
    def decisions_db(self) -> Path:
        return self.data / "decisions.db"

    def expand(self, path: str | Path) -> Path:
        """A path from a settings file: `~` and relative paths start at the user's folder."""
        text = str(path)
        if text == "~" or text.startswith(("~/", "~\\")):
            return self.user / text[2:]
        return self.user / text

    def short(self, path: str | Path) -> str:
        """A path for display, with the user's folder as `~`."""
        path = Path(path)
        return str("~" / path.relative_to(self.user) if path.is_relative_to(self.user) else path)


def _own_environment() -> dict[str, str]:
    """Only a POSIX shell sets PWD."""
    try:
        return {"PWD": os.getcwd(), **os.environ}
    except OSError:  # the folder was deleted
        return dict(os.environ)


def private_folder(path: Path) -> Path:
    """Create a folder, and any missing above it, that only its owner can read."""
    if not path.is_dir():
        if path.parent != path:
            private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def private_file(path: str, flags: int) -> int:
    """An `opener` for `open`: a file that it creates can be read only by its owner."""
    return os.open(path, flags, 0o600)


def machine_name() -> str:
    import socket

    return socket.gethostname().split(".")[0].lower() or "machine"
