"""The size of what each agent loads into every session. Reported, and never trimmed."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from muster.agents.profiles import agent_folder, found_agents, instructions, memories
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.inside import is_inside, work_root
from muster.context.settings import context_settings
from muster.vault.frontmatter import block_length
from muster.vault.note import headings_in

_IMPORT = re.compile(r"(?<!\S)@(\S+)")
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`")
_LITTER = re.compile(r"(?i)(\.bak\b.*|\.backup\b.*|\.orig|\.old|~)$")
_MOST_FILES = 200


class SectionSize(NamedTuple):
    heading: str
    size: int
    line: int


@dataclass(frozen=True, slots=True)
class LoadedFile:
    path: Path
    size: int
    sections: tuple[SectionSize, ...]
    """The largest first."""


@dataclass(frozen=True, slots=True)
class Loaded:
    agent: str
    folder: Path | None
    """None for what loads in every project. A project's total includes that."""
    files: tuple[LoadedFile, ...]
    unread: tuple[str, ...]
    """Why a file could not be measured."""
    target: int

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def over(self) -> bool:
        return self.size > self.target


def target(home: Home) -> int:
    """In bytes."""
    return context_settings(home).always_loaded_kb * 1_000


def user_instructions(home: Home, agent: str) -> Path:
    """The file that this agent reads in every project. It need not exist."""
    return instructions()[agent].user_file(home)


def always_loaded(home: Home, folders: Iterable[Path] = ()) -> list[Loaded]:
    """For each agent here: what it loads everywhere, and in each project that adds to that."""
    roots = list(dict.fromkeys(work_root(folder) for folder in folders if folder.is_dir()))
    found = []
    for agent in found_agents(home, instructions()):
        found.append(everywhere := _measured(home, agent, None))
        projects = (_measured(home, agent, root) for root in roots)
        found += [
            p for p in projects if (p.files, p.unread) != (everywhere.files, everywhere.unread)
        ]
    return found


def loading(home: Home, root: Path, paths: Iterable[Path]) -> list[tuple[LoadedFile, Loaded]]:
    """Those of the files that some agent always loads, each with all that this agent loads."""
    agents = found_agents(home, instructions()) or list(instructions())
    found: dict[str, tuple[LoadedFile, Loaded]] = {}
    for load in (_measured(home, agent, root) for agent in agents):
        for file in load.files:
            found.setdefault(os.path.realpath(file.path), (file, load))
    return [found[path] for path in dict.fromkeys(map(os.path.realpath, paths)) if path in found]


def kilobytes(size: int) -> str:
    return f"{size / 1000:.1f} KB" if size >= 100 else f"{size} B"


def litter(home: Home, folders: Iterable[Path] = ()) -> list[Path]:
    """Backup copies of instruction files, where an agent may take one for the real thing."""
    places = [agent_folder(home, agent) for agent in found_agents(home, instructions())]
    inner = {"", *(name for one in instructions().values() for name in one.project_folders)}
    places += [work_root(folder) / name for folder in folders for name in inner]
    stems = tuple(stem for one in instructions().values() for stem in one.stems)
    copies = (
        place / name
        for place in places
        if os.path.isdir(place) and os.access(place, os.R_OK)
        for name in os.listdir(place)
        if _LITTER.search(name) and name.lower().startswith(stems)
    )
    return sorted(set(copies))


def _measured(home: Home, agent: str, root: Path | None) -> Loaded:
    files, unread, seen = [], [], set[str]()
    loads = instructions()[agent]
    waiting = [loads.user_file(home), *loads.more_user_files(home)]
    waiting += loads.project_files(home, root) if root else ()
    for path in waiting:  # grows, as imports are found
        real = os.path.realpath(path)
        if real in seen or len(seen) >= _MOST_FILES or not os.path.isfile(path):
            continue
        seen.add(real)
        try:
            if root and path.is_relative_to(root) and not is_inside(root, path):
                raise MusterError(f"{path} leads out of its repository")
            text = _loaded_part(path, Document.read(path).text)
        except MusterError as error:
            unread.append(error.message)
            continue
        if loads.follows_imports:
            waiting += _imports(home, path, text)
        files += [LoadedFile(path, len(text.encode()), _sections(text))] if text else []
    return Loaded(agent, root, tuple(files), tuple(unread), target(home))


def _loaded_part(path: Path, text: str) -> str:
    lines = text.split("\n")
    if "rules" in path.parts and any(x.startswith("paths:") for x in lines[: block_length(lines)]):
        return ""  # read on demand, when one of its paths is touched
    for memory in memories().values():
        if path.name == memory.index_name:
            start = "\n".join(lines[: memory.loaded_lines])
            return start.encode()[: memory.loaded_bytes].decode(errors="ignore")
    return text


def _imports(home: Home, path: Path, text: str) -> list[Path]:
    names = _IMPORT.findall(_CODE.sub("", text))
    return [
        home.expand(n) if n.startswith("~") else path.parent / n for n in names if "\0" not in n
    ]


def _sections(text: str) -> tuple[SectionSize, ...]:
    lines = text.split("\n")
    headings = [h for h in headings_in(lines) if h.level <= 2]
    starts = [("(before any heading)", 0), *((h.text, h.line - 1) for h in headings)]
    ends = [start for _, start in starts[1:]] + [len(lines)]
    sizes = [
        SectionSize(name, len("\n".join(lines[start:end]).encode()), start + 1)
        for (name, start), end in zip(starts, ends, strict=True)
    ]
    return tuple(sorted((one for one in sizes if one.size), key=lambda one: -one.size))
