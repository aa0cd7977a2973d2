"""What each session has already been told. On the pre-tool path.

An empty file marks each thing, since creating one is atomic: of parallel hooks, one wins.
"""

import os
import time

CLIENT_CAP = 10_000
"""The most that one answer may tell: UTF-8 bytes to Codex, and characters to Claude Code."""

SAID = "said-"
"""Opens the key of a line for the person, who unlike the model forgets nothing at a compaction."""

CONTRADICTED = f"{SAID}contradicted-"
"""Opens the key of each contradiction that the person was told of, for the status line."""

COMPACTED = "compacted"
"""Marks a session that has yet to be told again what it forgot."""

UNOPENED = "unopened"
"""Marks a session whose start could not speak to the model, so that its next prompt must."""

_KEPT_SECONDS = 30 * 86_400


class AlreadySent:
    """A subagent has a context of its own, and so a record of its own."""

    def __init__(self, cache: str, session: str, subagent: str = "") -> None:
        name = "".join(c if c.isalnum() else "-" for c in f"{session}-{subagent}"[:120])
        self.folder = os.path.join(cache, "sessions", name)

    def so_far(self) -> list[str]:
        """Keys, the newest first."""
        try:
            with os.scandir(self.folder) as marks:
                dated = [(mark.stat().st_mtime_ns, mark.name) for mark in marks]
        except OSError:
            return []
        return [name for _, name in sorted(dated, reverse=True)]

    def mark(self, key: str) -> bool:
        """Whether this is news. Where nothing can be remembered, everything is."""
        try:
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
        except OSError:
            return True
        try:
            os.close(os.open(os.path.join(self.folder, key), os.O_CREAT | os.O_EXCL, 0o600))
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def forget(self, keys: list[str]) -> None:
        for key in keys:
            try:
                os.unlink(os.path.join(self.folder, key))
            except OSError:
                continue

    def sweep(self) -> None:
        """Drop a few records of other sessions, long over."""
        try:
            with os.scandir(os.path.dirname(self.folder)) as sessions:
                old = [s.path for s in sessions if s.stat().st_mtime < time.time() - _KEPT_SECONDS]
            for folder in old[:20]:
                for name in os.listdir(folder):
                    os.unlink(os.path.join(folder, name))
                os.rmdir(folder)
        except OSError:
            return
