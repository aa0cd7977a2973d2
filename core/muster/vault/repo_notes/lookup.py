"""Which notes belong to a repository, without reading every note each time."""

import json
import os
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from muster.base.inside import is_inside
from muster.base.project import plain_path, project_key, project_name, remote_key
from muster.vault.cache import keep, kept
from muster.vault.files import TICK_NS, look_at, not_here, walk
from muster.vault.folder import Unseen, Vault, fold, is_conflict_copy, is_markdown, is_own
from muster.vault.note import Note

_NOTES_A_SAVE = 1_000


class Tie(NamedTuple):
    repo: str
    names: list[str]

    def holds(self, user: Path, key: str) -> bool:
        """Whether the note is about the project with this key."""
        if not self.repo:
            return slug(project_name(key)) in self.names
        shorthand = self.repo[0].isalnum() and f"/{fold(key)}".endswith(f"/{fold(self.repo)}")
        return shorthand or key == repository_of(user, self.repo)


def tie(kind: str, repo: str, *names: str) -> Tie | None:
    """Without `repo:`, a project note still belongs to the repository of the same name."""
    if kind and repo:
        return Tie(repo, [])
    return Tie("", [slug(name) for name in names if slug(name)]) if kind == "project" else None


@lru_cache(maxsize=4_096)
def repository_of(user: Path, repo: str) -> str:
    """The project key for a `repo:` field, which holds a remote's address or a folder."""
    if remote := remote_key(repo):
        return remote
    if re.match(r"[A-Za-z]:|\\\\", repo) and os.name != "nt":
        return plain_path(repo)
    return project_key(os.path.normpath(user / re.sub(r"^~(?:[/\\]|$)", "", repo)))


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "", fold(name))


def keep_ties(vault: Vault, ties: dict[str, Tie], checked: int) -> None:
    """`ties` accounts for every note that last changed before `checked`."""
    keep(vault, "ties", json.dumps([checked - TICK_NS, ties]).encode())


def tied_notes(vault: Vault, key: str, limit: int) -> list[Note]:
    """Those that the catalog knew of, then any written since."""
    checked, stored = json.loads(kept(vault, "ties") or b"[0, {}]")
    ties = {file: Tie(*pair) for file, pair in stored.items()}
    name, user = slug(project_name(key)), vault.home.user
    found: dict[str, Note] = {}

    def consider(note: Note | None) -> None:
        if note and (tied := _tie_of(note)) and tied.holds(user, key):
            found[note.file] = note

    # Telling which repository a folder holds takes system calls, so the likeliest go first.
    likely = {repo for repo in {tied.repo for tied in ties.values()} if name in slug(repo)}
    first = [file for file, tied in ties.items() if tied.repo in likely or name in tied.names]
    for file in dict.fromkeys([*first, *(file for file, tied in ties.items() if tied.repo)]):
        if ties[file].holds(user, key):
            consider(_read(vault, file))
            if file not in found:  # renaming its folder moves a note and leaves no mark on it
                del ties[file]
                checked = 0
        if len(found) >= limit:
            return list(found.values())
    for note in _changed_notes(vault, ties, checked):
        consider(note)
    return list(found.values())[:limit]


def _changed_notes(vault: Vault, ties: dict[str, Tie], checked: int) -> Iterator[Note]:
    """Reads oldest first and records how far it came, in case the agent stops waiting."""
    started, changed = time.time_ns(), []
    for found in walk(vault):
        if isinstance(found, Unseen):
            continue
        try:  # not `suppress`: a session's start waits for thousands of these
            at = _changed_at(found[1].stat())
        except OSError:
            continue
        if at > checked and _is_note(vault, found[0]):
            changed.append((at, found[0]))
    for number, (at, file) in enumerate(sorted(changed), 1):
        if number % _NOTES_A_SAVE == 0:
            keep_ties(vault, ties, min(at, started))
        note = _read(vault, file)
        ties.pop(file, None)
        if note and (tied := _tie_of(note)):
            ties[file] = tied
            yield note
    if changed:
        keep_ties(vault, ties, started)


def _is_note(vault: Vault, file: str) -> bool:
    return is_markdown(file) and not (is_own(file) or is_conflict_copy(file) or vault.ignores(file))


def _changed_at(status: os.stat_result) -> int:
    if not_here(status):
        return 0
    return max(status.st_mtime_ns, status.st_ctime_ns)


def _read(vault: Vault, file: str) -> Note | None:
    note = look_at(vault, file)
    if isinstance(note, Note) and note.type and is_inside(vault.root, vault.root / file):
        return note
    return None


def _tie_of(note: Note) -> Tie | None:
    repo = note.field("repo")
    return tie(note.type, repo, *(() if repo else (note.name, note.title)))
