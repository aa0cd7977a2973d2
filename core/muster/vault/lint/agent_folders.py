"""The rules for folders that an agent loads: its memory, and its config tree."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from muster.agents.profiles import config_trees, memories, profile
from muster.agents.spec import Memory
from muster.base.text import count
from muster.vault.catalog import Catalog
from muster.vault.files import look_at
from muster.vault.folder import fold, is_history
from muster.vault.note import Note
from muster.vault.note_checks.finding import LintFinding

_DATA = re.compile(
    r"(?i)\.(csv|tsv|xlsx?|parquet|feather|pkl|pickle|npy|npz|h5|zip|gz|tar|dump|duckdb"
    r"|(?P<agents_own>jsonl|ndjson|db|sqlite3?))$"
)
_NOT_THE_PERSONS = {"node_modules", "worktrees", "plugins", "extensions", ".git", ".venv"}


def memory_findings(catalog: Catalog) -> Iterator[LintFinding]:
    for agent, memory in memories().items():
        for file in catalog.entries:
            if posixpath.basename(file) == memory.index_name:
                index = look_at(catalog.vault, file)
                if isinstance(index, Note):
                    yield from _overflow(index, memory, profile(agent).title)
                    yield from _unlisted(catalog, index, memory.index_name)


def _overflow(index: Note, memory: Memory, title: str) -> Iterator[LintFinding]:
    lines, size = index.document.text.rstrip().split("\n"), 0
    most_lines, most_bytes = memory.loaded_lines, memory.loaded_bytes
    for number, line in enumerate(lines, start=1):
        size += len(line.encode()) + 1
        if number > most_lines or size > most_bytes + 1:
            limit = f"{most_lines} lines" if number > most_lines else f"{most_bytes:,} bytes"
            unread = count(len(lines) - number + 1, "line")
            message = f"{title} loads the first {limit}, and never the {unread} from here on"
            fix = "Keep one short line for each note, and move the detail into the notes."
            yield LintFinding(index.file, number, "memory-overflow", message, fix)
            return


def _unlisted(catalog: Catalog, index: Note, index_name: str) -> Iterator[LintFinding]:
    folder = index.file.removesuffix(index_name)
    linked = {catalog.resolve(link, index.file) for link in catalog.entries[index.file].links}
    named = set(re.findall(r"[\w.-]++", fold(index.document.text)))
    is_memory = index.document.path.parent.name.lower() == "memory"
    for file, entry in catalog.entries.items():
        below = file.removeprefix(folder)
        if not file.startswith(folder) or file == index.file or file in linked or is_history(file):
            continue
        # Elsewhere, MEMORY.md may be one note among many, and owes the others nothing.
        belongs = is_memory or ("/" not in below and not entry.type)
        name = fold(posixpath.basename(file))
        if belongs and named.isdisjoint((name, f"{name}.")):
            message = f"{index_name} does not name this note, so the agent will not know of it"
            fix = f"Add to {index.file}: - [{entry.title}]({below.replace(' ', '%20')})"
            yield LintFinding(file, 1, "memory-unlisted", message, fix)


def data_findings(catalog: Catalog) -> Iterator[LintFinding]:
    vault = catalog.vault
    inside = (
        not set(config_trees()).isdisjoint(vault.root.parts) and "worktrees" not in vault.root.parts
    )
    for file in catalog.listing.others if inside else _files_in_trees(vault.root):
        found = _DATA.search(file)
        if found and not vault.ignores(file) and _NOT_THE_PERSONS.isdisjoint(file.split("/")):
            if found["agents_own"] and _is_agents_store(vault.home.user, vault.root / file):
                continue
            message = "A data file lies in an agent's config tree, where its searches will read it"
            fix = "Move it out of the tree, and keep its path in a note."
            yield LintFinding(file, 1, "data-in-config", message, fix)


def _is_agents_store(user: Path, path: Path) -> bool:
    """An agent keeps its own logs and databases in its tree in the user's folder."""
    in_tree = any(path.is_relative_to(user.resolve() / tree) for tree in config_trees())
    return in_tree and {"memory", "skills", "agents", "commands"}.isdisjoint(path.parts)


def _files_in_trees(root: Path) -> Iterator[str]:
    for tree in config_trees():
        if (root / tree).is_symlink():
            continue
        for folder, folders, names in os.walk(root / tree):
            folders[:] = set(folders) - _NOT_THE_PERSONS
            yield from (Path(folder, name).relative_to(root).as_posix() for name in names)
