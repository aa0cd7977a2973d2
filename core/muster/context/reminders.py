"""What a path or a command sets off, worded in advance. On the pre-tool path."""

import os

from muster.base.lean_json import dumps, loads
from muster.ledger.cue_match import runs_command, touches_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    Versions = dict[str, str]


class Reminder:
    def __init__(
        self,
        key: str,
        text: str,
        paths: "Sequence[str]",
        commands: "Sequence[str]",
        clause: str = "",
        document: str = "",
    ) -> None:
        """It carries a clause, known by its ref, or points to a document, by its real path."""
        self.key, self.text, self.paths, self.commands = key, text, paths, commands
        self.clause, self.document = clause, document

    def set_off_by(self, paths: "Sequence[str]", commands: "Sequence[str]") -> bool:
        ran = any(runs_command(cue, one) for cue in self.commands for one in commands)
        if not (ran or any(touches_path(cue, path) for cue in self.paths for path in paths)):
            return False
        # Since this was prepared, the document may have come, gone or become a link.
        document = self.document
        return not document or (os.path.exists(document) and os.path.realpath(document) == document)


class Reminders:
    def __init__(
        self, all: list[Reminder], keywords: list[str], clauses: int, whole: bool, recall: bool
    ) -> None:
        """`keywords` are the triggers', as phrases. It is `whole` if every source could be read."""
        self.all, self.keywords, self.clauses, self.whole = all, keywords, clauses, whole
        self.recall = recall

    @property
    def idle(self) -> bool:
        """No prompt can call anything up."""
        return self.whole and not (self.clauses or self.keywords or self.recall)


def root_of(folder: str) -> str:
    """`inside.work_root`, without pathlib."""
    above = folder = os.path.abspath(folder)
    while not os.path.exists(os.path.join(above, ".git")):
        above, inner = os.path.dirname(above), above
        if above == inner:
            return folder
    return above


def versions(paths: "Iterable[str]") -> "Versions":
    return {path: _version(path) for path in paths}


def ever_prepared(cache: str, root: str) -> bool:
    return os.path.exists(_path(cache, root))


def prepared(cache: str, root: str) -> Reminders | None:
    """None when there is nothing kept, or a file that it was made from has changed."""
    try:
        with open(_path(cache, root), "rb") as file:
            about, made_from, stored, *rest = loads(file.read().decode())
        if about == _about(root) and versions(made_from) == made_from:
            return Reminders([Reminder(**fields) for fields in stored], *rest)
    except (OSError, TypeError, ValueError):
        pass
    return None


def keep(cache: str, root: str, made_from: "Versions", ready: Reminders) -> None:
    from contextlib import suppress
    from pathlib import Path

    from muster.base.change import write_atomically
    from muster.base.errors import MusterError
    from muster.base.home import private_folder

    path = Path(_path(cache, root))
    stored = [vars(reminder) for reminder in ready.all]
    rest = [ready.keywords, ready.clauses, ready.whole, ready.recall]
    text = dumps([_about(root), made_from, stored, *rest])
    with suppress(MusterError, OSError):  # a hook can do without
        private_folder(path.parent)
        write_atomically(path, text.encode())


def _about(root: str) -> list[str]:
    """An upgrade writes this file anew, so nothing that other code worded is taken up."""
    return [_version(__file__), root]


def _path(cache: str, root: str) -> str:
    number = int.from_bytes(os.fsencode(root), "big") % (2**61 - 1)  # a hash, with no import
    return os.path.join(cache, "reminders", f"{number:016x}.json")


def _version(path: str) -> str:
    """An empty file is as good as none: merely reading a database makes an empty journal."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}" if status.st_size else ""
