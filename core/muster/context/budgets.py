"""The size of what each agent loads into every session. Reported, and never trimmed."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from muster.agents.profiles import agent_folder, found_agents
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.inside import is_inside, work_root
from muster.context.settings import context_settings
from muster.vault.frontmatter import block_length
from muster.vault.markdown import scan

MEMORY_LINES, MEMORY_BYTES = 200, 25_000
"""How much of its MEMORY.md Claude Code loads."""

_USER_FILE = {"claude": "CLAUDE.md", "copilot": "copilot-instructions.md", "codex": "AGENTS.md"}
_PROJECT_FILES = {
    "claude": ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    "copilot": (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"),
}
_IMPORT = re.compile(r"(?<!\S)@(\S+)")
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`")
_LITTER = re.compile(r"(?i)(\.bak\b.*|\.backup\b.*|\.orig|\.old|~)$")
_MOST_FILES = 200


@dataclass(frozen=True, slots=True)
class LoadedFile:
    path: Path
    size: int
    sections: tuple[tuple[str, int], ...]
    """Each heading with its bytes, the largest first."""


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
    return _overridden(agent_folder(home, agent) / _USER_FILE[agent])


def always_loaded(home: Home, folders: Iterable[Path] = ()) -> list[Loaded]:
    """For each agent here: what it loads everywhere, and in each project that adds to that."""
    roots = list(dict.fromkeys(work_root(folder) for folder in folders if folder.is_dir()))
    found = []
    for agent in found_agents(home):
        found.append(everywhere := _measured(home, agent, None))
        projects = (_measured(home, agent, root) for root in roots)
        found += [
            p for p in projects if (p.files, p.unread) != (everywhere.files, everywhere.unread)
        ]
    return found


def litter(home: Home, folders: Iterable[Path] = ()) -> list[Path]:
    """Backup copies of instruction files, where an agent may take one for the real thing."""
    places = [agent_folder(home, agent) for agent in found_agents(home)]
    places += [work_root(f) / inner for f in folders for inner in ("", ".claude", ".github")]
    copies = (
        place / name
        for place in places
        if os.path.isdir(place) and os.access(place, os.R_OK)
        for name in os.listdir(place)
        if _LITTER.search(name)
        and name.lower().startswith(("claude", "agents", "copilot-", "memory"))
    )
    return sorted(set(copies))


def _measured(home: Home, agent: str, root: Path | None) -> Loaded:
    files, unread, seen = [], [], set[str]()
    waiting = list(_candidates(home, agent, root))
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
        if agent != "codex":
            waiting += _imports(home, path, text)
        files += [LoadedFile(path, len(text.encode()), _sections(text))] if text else []
    return Loaded(agent, root, tuple(files), tuple(unread), target(home))


def _candidates(home: Home, agent: str, root: Path | None) -> Iterator[Path]:
    own = agent_folder(home, agent)
    yield user_instructions(home, agent)
    if agent == "claude":
        yield from sorted((own / "rules").rglob("*.md"))
    if root is None:
        return
    if agent == "codex":
        yield _overridden(root / "AGENTS.md")
        return
    yield from (root / name for name in _PROJECT_FILES[agent])
    yield from sorted((root / ".claude" / "rules").rglob("*.md"))
    if agent == "claude":
        yield own / "projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory" / "MEMORY.md"


def _overridden(path: Path) -> Path:
    override = path.with_name("AGENTS.override.md")
    return override if path.name == "AGENTS.md" and os.path.isfile(override) else path


def _loaded_part(path: Path, text: str) -> str:
    lines = text.split("\n")
    if "rules" in path.parts and any(x.startswith("paths:") for x in lines[: block_length(lines)]):
        return ""  # read on demand, when one of its paths is touched
    if path.name == "MEMORY.md":
        return "\n".join(lines[:MEMORY_LINES]).encode()[:MEMORY_BYTES].decode(errors="ignore")
    return text


def _imports(home: Home, path: Path, text: str) -> list[Path]:
    names = _IMPORT.findall(_CODE.sub("", text))
    return [
        home.expand(n) if n.startswith("~") else path.parent / n for n in names if "\0" not in n
    ]


def _sections(text: str) -> tuple[tuple[str, int], ...]:
    lines = text.split("\n")
    headings = [h for h in scan(lines, block_length(lines))[1] if h.level <= 2]
    starts = [("(before any heading)", 0), *((h.text, h.line - 1) for h in headings)]
    ends = [start for _, start in starts[1:]] + [len(lines)]
    sizes = [
        (name, len("\n".join(lines[start:end]).encode()))
        for (name, start), end in zip(starts, ends, strict=True)
    ]
    return tuple(sorted((one for one in sizes if one[1]), key=lambda one: -one[1]))
