"""The project of each folder, remembered so that it outlives a deleted worktree."""

import os
import re
import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from functools import cached_property

from muster.base.database import sqlite_address
from muster.base.home import Home
from muster.base.project import (
    aliased,
    is_within,
    plain_path,
    project_key,
    project_name,
    remote_key,
    repository_key,
    worktrees,
)
from muster.history import store
from muster.history.settings import HistorySettings


class Projects:
    """Use one for one import: it looks at each folder once."""

    def __init__(
        self, db: sqlite3.Connection, settings: HistorySettings, forgotten: Collection[str] = ()
    ) -> None:
        self._db, self._settings, self._forgotten = db, settings, forgotten
        self._looked_at: set[tuple[str, str]] = set()
        self._keys: dict[str, str] = {}
        self.matched: set[str] = set()
        """The entries of `exclude` that have left something out."""
        self.learned = False
        """A folder's project has changed, so stored sessions may belong elsewhere."""

    @cached_property
    def _known(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT folder, project FROM folders").fetchall())

    @cached_property
    def _regrouped(self) -> dict[str, str]:
        # A snapshot is read as it is, and may be older than this table.
        if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'regrouped'").fetchone():
            return {}
        return dict(self._db.execute("SELECT former, project FROM regrouped").fetchall())

    def refresh(self) -> None:
        """After stored sessions have been regrouped."""
        self.__dict__.pop("_regrouped", None)

    def look_at(self, folder: str, remote: str = "") -> None:
        """Learn what the disk says of a folder, or failing that, the remote that its log names."""
        if not folder or (folder, remote) in self._looked_at:
            return
        self._looked_at.add((folder, remote))
        folder = plain_path(folder)
        key = repository_key(folder)
        if key and os.path.isdir(folder):
            for place in (folder, *worktrees(folder)):
                self._learn(place, key)
        elif key or remote:
            self._learn(folder, self._known.get(folder) or remote or key)

    def note_remote(self, session: str, remote: str) -> None:
        """Kept for each session, since a folder may hold one repository after another."""
        if remote and remote.isprintable():
            self._db.execute(
                "INSERT INTO clues (session, remote) VALUES (?1, ?2)"
                " ON CONFLICT DO UPDATE SET remote = ?2",
                [session, remote],
            )

    def key(self, folder: str, grouped: str | None = None) -> str:
        """`grouped` is a session's own project, which outranks its folder's but not an alias."""
        folder = plain_path(folder)
        own = self.own_key(folder)
        if (chosen := self.aliased(folder, own)) != own:
            # An alias may lead to a folder that is gone too.
            return self._regrouped.get(chosen, chosen)
        return self.aliased("", grouped or self._grouped(folder))

    def own_key(self, folder: str) -> str:
        """Going by this folder alone."""
        if folder not in self._keys:
            self._keys[folder] = self._look_up(folder)
        return self._keys[folder]

    def aliased(self, folder: str, key: str) -> str:
        return aliased(folder or key, key, self._settings.aliases)

    def remembers(self, folder: str) -> bool:
        return folder in self._known

    def excluded(self, folder: str, grouped: str | None = None) -> bool:
        if not (self._forgotten or self._settings.exclude):
            return False
        folder = plain_path(folder)
        own = self.own_key(folder)
        keys = {own, self.aliased(folder, own), self.key(folder, grouped)}
        keys.add(grouped or self._grouped(folder))
        if any(name in self._forgotten for name in (folder, *keys)):
            return True
        entries = entries_in(self._settings.exclude)
        matched = {name for name in entries for key in keys if matches(name, key, folder)}
        self.matched |= matched
        return bool(matched)

    def _grouped(self, folder: str) -> str:
        own = self.own_key(folder)
        found = self._regrouped.get(folder) or self._regrouped.get(own)
        return found if found and not os.path.isdir(folder) else own

    def _look_up(self, folder: str) -> str:
        if known := self._known.get(folder):
            return known
        # A folder that is gone may have been inside a worktree that is known.
        inside = [known for known in self._known if is_within(folder, known)]
        path = project_key(folder)
        if inside and not os.path.isdir(folder) and not repository_key(folder):
            return self._known[max(inside, key=len)]
        return self._known.get(path, path)

    def _learn(self, folder: str, key: str) -> None:
        if self._known.get(folder) != key and (folder + key).isprintable():
            self._known[folder], self.learned = key, True
            self._keys.clear()
            self._db.execute("INSERT OR REPLACE INTO folders VALUES (?, ?)", [folder, key])


def keys_at_a_glance(home: Home, project: str) -> list[str]:
    """`store.project_keys` for a hook, which must not wait for history.db or fail with it."""
    with suppress(sqlite3.Error), _glance(home) as db:
        return store.project_keys(db, project)
    return [project]


def checkouts_at_a_glance(home: Home, project: str) -> list[str]:
    """The folders that had this key when an import last looked at them."""
    with suppress(sqlite3.Error), _glance(home) as db:
        return [x for (x,) in db.execute("SELECT folder FROM folders WHERE project = ?", [project])]
    return []


def _glance(home: Home) -> closing[sqlite3.Connection]:
    address = sqlite_address(home.history_db, "mode=ro")
    return closing(sqlite3.connect(address, timeout=0.1, uri=True))


def entries_in(typed: Collection[str]) -> list[str]:
    """Each entry, and the names in one like "acme, other". A folder's name may hold a comma."""
    lists = (split for entry in typed if len(split := re.split(r"[,;\n]", entry)) > 1)
    parts = (part.strip(" \t\"'") for names in lists for part in names)
    return list(dict.fromkeys([*typed, *filter(None, parts)]))


def matches(typed: str, key: str, folder: str) -> bool:
    """Whether a project's name, key, remote or folder, as a person typed it, means this one."""
    typed = plain_path(os.path.expanduser(typed.strip())).lower()
    names = [
        name.lower() for name in (key, project_name(key), folder, project_name(folder)) if name
    ]
    if "*" in typed:
        from fnmatch import fnmatchcase

        return any(fnmatchcase(name, re.sub(r"[\[?]", r"[\g<0>]", typed)) for name in names)
    within = any(is_within(name, typed) for name in names)
    return within or remote_key(typed) == key.lower() != ""
