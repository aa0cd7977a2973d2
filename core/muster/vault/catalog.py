"""Every note of a vault in brief. Only the files that changed since the last time are read."""

import os
import re
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import msgspec

from muster.base.errors import MusterError
from muster.base.project import project_name
from muster.base.trigger_places import TRIGGERS
from muster.vault.cache import code_stamp, keep, kept
from muster.vault.files import VaultFiles, list_vault, look_at
from muster.vault.folder import INBOX, Unseen, Vault, fold, is_conflict_copy, is_own
from muster.vault.freshness import BUSY_DAYS as BUSY_DAYS
from muster.vault.freshness import Freshness as Freshness
from muster.vault.freshness import Judge
from muster.vault.links import Link, Resolver
from muster.vault.note_brief import NoteBrief as NoteBrief
from muster.vault.note_brief import brief_of
from muster.vault.repo_notes.lookup import keep_ties, repository_of, slug

_NUMBERED_COPY = re.compile(r" \(\d\d?\)(?=\.md$)")


class NoSuchNote(MusterError):
    pass


@dataclass(frozen=True)
class Catalog:
    vault: Vault
    listing: VaultFiles
    entries: dict[str, NoteBrief]
    """The person's notes and their history files, in order of path."""
    conflicts: list[str]
    unseen: list[Unseen]

    @cached_property
    def managed(self) -> list[NoteBrief]:
        return [entry for entry in self.entries.values() if entry.type]

    @cached_property
    def watched(self) -> list[NoteBrief]:
        """The managed notes, and those with a status in the person's own form."""
        return [entry for entry in self.entries.values() if entry.type or entry.own]

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.vault)

    def freshness(self, entry: NoteBrief, today: date) -> Freshness:
        return self.judge.freshness(entry, today)

    def stale(self, entry: NoteBrief, today: date) -> bool:
        return self.freshness(entry, today).stale

    def resolve(self, link: Link, source: str) -> str | None:
        found = self._resolver.resolve(link, source)
        return found or (self._memory_names.get(fold(link.target)) if link.wiki else None)

    @cached_property
    def _memory_names(self) -> dict[str, str]:
        return {fold(e.memory_name): e.file for e in self.entries.values() if e.memory_name}

    @cached_property
    def _resolver(self) -> Resolver:
        listing = self.listing
        return Resolver([*listing.notes, *listing.others, *(lost.file for lost in listing.unseen)])

    def find(self, typed: str) -> NoteBrief:
        """The note that a person means by a path, a name, a title or an alias."""
        path = Path(os.path.realpath(os.path.expanduser(typed)))
        if path.is_relative_to(self.vault.root) and os.path.isfile(path):
            typed = path.relative_to(self.vault.root).as_posix()
        wanted = fold(typed.removeprefix("[[").removesuffix("]]").replace("\\", "/"))
        for names in (
            lambda entry: [entry.file, entry.file[:-3]],
            lambda entry: [entry.name, f"{entry.name}.md", entry.title, *entry.aliases],
        ):
            found = [e for e in self.entries.values() if wanted in map(fold, names(e))]
            if len(found) == 1:
                return found[0]
            if found:
                files = ", ".join(entry.file for entry in found[:5])
                raise MusterError(f"“{typed}” could be any of: {files}", hint="Give the path.")
        raise self._not_found(typed, wanted)

    def _not_found(self, typed: str, wanted: str) -> MusterError:
        for lost in self.unseen:
            if f"/{fold(lost.file)}".endswith((f"/{wanted}", f"/{wanted}.md")):
                message = f"Could not look at {lost.file}: {lost.cause}"
                return MusterError(message, hint="Download it, or make it readable.")
        names = {fold(entry.name): entry.name for entry in self.entries.values()}
        close = get_close_matches(wanted, names, n=1)
        hint = f"Did you mean {names[close[0]]}?" if close else "`muster now list` names them."
        return NoSuchNote(f"{self.vault.root} has no note “{typed}”", hint=hint)


_latest: dict[Path, Catalog] = {}
"""The app asks again after every decision, and by then at most a note or two has changed."""


def read_catalog(vault: Vault) -> Catalog:
    started, listing = time.time_ns(), list_vault(vault)
    last = _latest.get(vault.root)
    if last is None or last.vault != vault:
        known = _stored(vault)
    elif last.listing == listing and last.unseen == listing.unseen:
        return replace(last, vault=vault)  # without what git said: there may be a new commit
    else:
        known = last.entries
    catalog = _refreshed(vault, listing, known)
    if catalog.entries != known:
        _store(catalog, started)
    _latest[vault.root] = catalog
    return catalog


def _refreshed(vault: Vault, listing: VaultFiles, known: dict[str, NoteBrief]) -> Catalog:
    entries, conflicts, unseen = {}, _conflicts(listing), list(listing.unseen)
    for file, stamp in sorted(listing.notes.items()):
        if file in conflicts or is_own(file) or file in (INBOX, TRIGGERS):
            continue
        if (entry := known.get(file)) and entry.stamp == stamp:
            entries[file] = entry
        elif isinstance(note := look_at(vault, file), Unseen):
            unseen.append(note)
        else:
            entries[file] = brief_of(note, stamp, vault.house)
    return Catalog(vault, listing, entries, sorted(conflicts), unseen)


def _version(vault: Vault) -> str:
    return f"{code_stamp():x}-{zlib.crc32(repr(vault.house).encode()):x}"


def _stored(vault: Vault) -> dict[str, NoteBrief]:
    with suppress(msgspec.DecodeError):
        return msgspec.msgpack.decode(
            kept(vault, "notes", _version(vault)), type=dict[str, NoteBrief]
        )
    return {}


def _store(catalog: Catalog, started: int) -> None:
    vault, entries = catalog.vault, catalog.entries
    keep(vault, "notes", msgspec.msgpack.encode(entries), _version(vault))
    # A hook reads only the first few notes of a repository.
    best = sorted(entries.values(), key=lambda e: (not e.active, e.type != "project"))
    keep_ties(vault, {entry.file: tied for entry in best if (tied := entry.tie)}, started)


def _conflicts(listing: VaultFiles) -> set[str]:
    """`name (1).md` is only suspect beside `name.md`."""
    return {file for file in (*listing.notes, *listing.others) if is_conflict_copy(file)} | {
        file
        for file in listing.notes
        if file.endswith(").md")
        and (original := _NUMBERED_COPY.sub("", file)) != file
        and original in listing.notes
    }


def notes_of(catalog: Catalog, project: str) -> list[NoteBrief]:
    """By `repo:`, or else by name. `project` is a key, or only a name, as in an inbox line."""
    home, name = catalog.vault.home, slug(project_name(project))
    found = [e for e in catalog.managed if (tied := e.tie) and tied.holds(home.user, project)]
    if "/" not in project:
        found += [
            entry
            for entry in catalog.managed
            if entry.repo and slug(project_name(repository_of(home.user, entry.repo))) == name
        ]
    found = found or [
        entry
        for entry in catalog.managed
        if entry.type == "project"
        and not (entry.repo and "/" in project)
        and name in filter(None, map(slug, [entry.name, entry.title, *entry.aliases]))
    ]
    distinct = {entry.file: entry for entry in found}.values()
    return sorted(distinct, key=lambda entry: (entry.type != "project", not entry.active))
