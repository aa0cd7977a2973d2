"""What a path or a command sets off. On the pre-tool path, so it reads only a prepared cache."""

import marshal
import os

from muster.ledger.touch import runs_command, touches_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Stamp = list[tuple[int, int] | None]

_FORMAT = 1
_REPOSITORY_FILES = ("Atlas.md", "triggers.md")


class Cue:
    def __init__(
        self, key: str, text: str, clause: str, paths: "Sequence[str]", commands: "Sequence[str]"
    ) -> None:
        self.key, self.text, self.paths, self.commands = key, text, paths, commands
        self.clause = clause
        """The clause's ref; empty for a trigger."""

    def set_off_by(self, paths: "Sequence[str]", commands: "Sequence[str]") -> bool:
        return any(runs_command(cue, one) for cue in self.commands for one in commands) or any(
            touches_path(cue, path) for cue in self.paths for path in paths
        )


def root_of(folder: str) -> str:
    """`inside.work_root`, without pathlib."""
    above = folder = os.path.abspath(folder)
    while not os.path.exists(os.path.join(above, ".git")):
        above, inner = os.path.dirname(above), above
        if above == inner:
            return folder
    return above


def stamp(data: str, root: str) -> "Stamp":
    """Differs once a file that cues come from has changed."""
    files = [os.path.join(root, name) for name in _REPOSITORY_FILES]
    return [_version(path) for path in (*files, os.path.join(data, "decisions.db"))]


def prepared(data: str, cache: str, root: str) -> "list[Cue] | None":
    """None when they need preparing again."""
    now = stamp(data, root)
    try:
        with open(_path(cache, root), "rb") as file:
            *about, cues = marshal.loads(file.read())
        return [Cue(**fields) for fields in cues] if about == [_FORMAT, root, now] else None
    except (OSError, EOFError, TypeError, ValueError):
        # No session has begun here. That is worth a slow call only if the repository has cues.
        return None if any(now[: len(_REPOSITORY_FILES)]) and os.access(cache, os.W_OK) else []


def keep(cache: str, root: str, made_from: "Stamp", cues: "list[Cue]") -> None:
    from contextlib import suppress
    from pathlib import Path

    from muster.base.change import read_bytes, write_atomically
    from muster.base.errors import MusterError
    from muster.base.home import private_folder

    path = Path(_path(cache, root))
    # Version 2 has no back-references, so equal values give equal bytes.
    content = marshal.dumps([_FORMAT, root, made_from, [vars(cue) for cue in cues]], 2)
    with suppress(MusterError, OSError):  # a hook can do without
        private_folder(Path(cache))
        if read_bytes(path) != content:
            write_atomically(path, content)


def _path(cache: str, root: str) -> str:
    number = int.from_bytes(os.fsencode(root), "big") % (2**61 - 1)  # a hash, with no import
    return os.path.join(cache, "cues", f"{number:016x}")


def _version(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
