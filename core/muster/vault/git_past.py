"""What git remembers of a folder of notes: when each last changed, and which are gone."""

import os
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from muster.base.git import GitError, git, repository_root
from muster.vault.cache import cached
from muster.vault.folder import NIGHT_SUBJECT, Vault

MAX_COMMITS = 5_000

_SECONDS = 20
_LOG = ("log", f"-{MAX_COMMITS}", "--no-show-signature", "--no-merges")


@dataclass(frozen=True, slots=True)
class GitPast:
    changed: dict[str, date] = field(default_factory=dict)
    """The last commit of each file that was ever there, not counting the night's."""
    imported: set[str] = field(default_factory=set)
    """Unchanged since the first commit, so they may be any amount older than it."""


def git_past(vault: Vault) -> GitPast:
    """Empty when the folder is not under git."""
    if repository_root(vault.root):
        with suppress(GitError, ValueError):
            head = git(vault.root, "rev-parse", "HEAD", timeout=_SECONDS)
            return cached(vault, "past", head, GitPast, lambda: _read(vault.root))
    return GitPast()


def _read(root: Path) -> GitPast:
    shown = ("--format=%x01%as|%p|%s", "-z", "--name-only", "--no-renames", "--relative", "--root")
    log, past = git(root, *_LOG, *shown, "--", ".", timeout=_SECONDS), GitPast()
    for commit in log.encode(errors="replace").decode().split("\x01")[1:]:
        header, *files = commit.split("\0")
        day, parents, subject = header.split("|", 2)
        for file in filter(None, (file.removeprefix("\n") for file in files)):
            if file not in past.changed and not subject.startswith(NIGHT_SUBJECT):
                past.changed[file] = date.fromisoformat(day)
                past.imported.update(() if parents else [file])
    return past


def uncommitted(vault: Vault) -> set[str]:
    with suppress(GitError):
        names = ("diff", "HEAD", "--name-only", "-z", "--relative", "--no-ext-diff", "--", ".")
        return set(git(vault.root, *names, timeout=_SECONDS).split("\0"))
    return set()


def commit_days(vault: Vault, repository: Path) -> list[date]:
    """Of the project that these notes are about."""
    with suppress(GitError, ValueError):
        head = git(repository, "rev-parse", "HEAD", timeout=_SECONDS)
        name = f"commits-{zlib.crc32(os.fsencode(repository)):08x}"
        return cached(vault, name, head, list[date], lambda: _days(repository))
    return []


def _days(repository: Path) -> list[date]:
    log = git(repository, *_LOG, "--format=%as", timeout=_SECONDS)
    return [date.fromisoformat(day) for day in log.split()]
