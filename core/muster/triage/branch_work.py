"""Which stored turns worked on the branch that is checked out. Logs rarely say, but git knows."""

import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from muster.base.errors import MusterError
from muster.base.git import GitError, git, repository_root
from muster.base.project import is_within, plain_path
from muster.logs.turn import Turn

_EVER = datetime.min.replace(tzinfo=UTC)
_MOVE = re.compile(r"(?m)^HEAD@\{(\d+)\} checkout: moving from (\S+) to (\S+)$")


class Branch:
    def __init__(self, folder: Path) -> None:
        hint = "For one session: muster receipt SESSION. `muster history list` has the ids."
        if (root := repository_root(folder)) is None:
            raise MusterError(f"{folder} is not in a git repository", hint=hint)
        self.root, self.name = root, git(root, "branch", "--show-current")
        if not self.name:
            raise MusterError(f"No branch is checked out in {root}", hint=hint)

    def holds(self, turn: Turn) -> bool:
        """It ended in this checkout while that was on the branch, or committed to it anywhere."""
        if self._is_here(turn) and self._was_out(turn.ended):
            return True
        committed = rf"(?m)^\[{re.escape(self.name)} [0-9a-f]{{7,40}}\] "
        runs = (call for call in turn.calls if "commit" in call.command)
        return any(re.search(committed, call.output) for call in runs)

    def _is_here(self, turn: Turn) -> bool:
        """Where it edited says more than where it started: it may work in another worktree."""
        edited = [path for call in turn.calls if call.action == "edit" for path in call.paths]
        places = [os.path.join(turn.folder, path) for path in edited]
        if any(map(self._contains, places)):
            return True
        elsewhere = any(repository_root(Path(place)) for place in places if os.path.isabs(place))
        folders = {turn.folder, *(call.folder for call in turn.calls)}
        return not elsewhere and any(map(self._contains, filter(None, folders)))

    def _contains(self, path: str) -> bool:
        """Worktrees are often kept inside the main checkout."""
        real = os.path.realpath(path)
        inside = is_within(plain_path(real), plain_path(os.path.realpath(self.root)))
        nearest = repository_root(Path(real)) if inside else None
        return nearest is not None and nearest.samefile(self.root)

    def _was_out(self, moment: datetime) -> bool:
        return next((name in self._names for at, name in self._moves if at <= moment), False)

    @cached_property
    def _names(self) -> set[str]:
        """With those that it had before a `git branch -m`."""
        with suppress(GitError):
            log = git(self.root, "reflog", "show", "--format=%gs", f"refs/heads/{self.name}", "--")
            return {self.name, *re.findall(r"renamed refs/heads/(\S+) to", log)}
        return {self.name}

    @cached_property
    def _moves(self) -> list[tuple[datetime, str]]:
        """When each branch was checked out here, the latest first."""
        moves = []
        with suppress(GitError):  # there is no commit yet
            log = git(self.root, "reflog", "show", "--date=unix", "--format=%gd %gs", "HEAD", "--")
            moves = _MOVE.findall(log)
        dated = [(datetime.fromtimestamp(int(at), UTC), to) for at, _, to in moves]
        return [*dated, (_EVER, moves[-1][1] if moves else self.name)]

    def changed_after(self, moment: datetime) -> list[str]:
        """Tracked files with uncommitted changes that were last written after that moment."""
        changed = []
        with suppress(GitError):
            for path in git(self.root, "diff", "--name-only", "-z", "HEAD", "--").split("\0"):
                with suppress(OSError):
                    if path and (self.root / path).stat().st_mtime > moment.timestamp():
                        changed.append(path)
        return changed
