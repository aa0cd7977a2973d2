"""Which files of a project its agents load."""

import os
import posixpath
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from muster.agents.profiles import instruction_patterns, instructions, memories
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.inside import MAX_BYTES, is_inside
from muster.instructions.checkout import Checkout, ours
from muster.instructions.sentence_parts import DATE, SentencePart, passages_of

_NOT_FOR_THIS_PROJECT = re.compile(
    r"(?i)(^|/)[_.]*(fixtures?|test-?data|templates?|examples?|samples?"
    r"|worktrees|snapshots?)_*/|(^|/)docs?/(.*/)?\.\w"
)
_RECORD = re.compile(
    r"(?i)(^|[/_.-])(change-?log|journals?|history|archived?s?|sessions?|logs?|decision-?log"
    r"|retros?|reflections?|post-?mortems?|completed|backups?|old|deprecated)(/|\.\w+$)"
    r"|(^|/)(archive|reflection)[_-]"
)
_BORROWABLE = re.compile(r"(?i)(^|/)(skills|commands|agents|prompts|chatmodes|workflows)/")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")
_WORD = re.compile(r"[\w./-]+")
MOST_FILES = 2_000


@dataclass
class InstructionFile:
    path: str
    """From the repository's root, or absolute."""
    text: str
    borrowed: bool = False
    """Nothing shows that it was written for this project, so it may describe any."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def passages(self) -> list[SentencePart]:
        """None for a record of the past, which was true on its day."""
        name = Path(self.path).name if self.private else self.path
        return [] if DATE.search(name) or _RECORD.search(name) else passages_of(self.lines)

    @property
    def private(self) -> bool:
        """An agent's own note, kept outside the repository."""
        return os.path.isabs(self.path)

    @property
    def folder(self) -> str:
        return "" if self.private else posixpath.dirname(self.path)

    @cached_property
    def bases(self) -> tuple[str, ...]:
        """The folders from which it may name a path: its own, and each above."""
        parts = self.folder.split("/") if self.folder else []
        return tuple("/".join(parts[:n]) for n in range(len(parts), -1, -1))

    @cached_property
    def slashed_words(self) -> set[str]:
        """A quick, rough list of its paths."""
        return {word.strip("/").rstrip(".") for word in _WORD.findall(self.text) if "/" in word}

    @property
    def borrowable(self) -> bool:
        """Of a kind that is often copied in, and then describes any project."""
        return bool(_BORROWABLE.search(self.path)) and "/." in f"/{self.path}"


def instruction_files(home: Home, checkout: Checkout, within: str) -> list[InstructionFile]:
    """Each once, however many links lead to it. `within` is a folder and a slash, or nothing."""
    root = checkout.root
    listed = {path for path in checkout.present.files if path.startswith(within)}
    listed.update(filter(str.isprintable, _on_disk(root, within)))
    waiting = sorted(
        (path for path in listed if _loaded().search(path) and _for_project(path[len(within) :])),
        key=lambda path: (os.path.islink(root / path), path.count("/"), path),
    )
    waiting += _private_notes(home, root / within)
    found: list[InstructionFile] = []
    seen: set[str] = set()
    for path in waiting:  # grows, as imports are found
        real = Path(os.path.realpath(root / path))
        if str(real) in seen or not os.path.isfile(real):
            continue
        seen.add(str(real))
        if len(found) == MOST_FILES:
            checkout.limits.append(f"Only the first {MOST_FILES:,} instruction files were read.")
            break
        try:
            if not os.path.isabs(path):
                if not is_inside(root, real):
                    raise MusterError(f"{path} is a link that leads out of the repository")
                path = real.relative_to(os.path.realpath(root)).as_posix()
            file = InstructionFile(path, Document.read(real, limit=MAX_BYTES).text)
        except MusterError as error:
            checkout.limits.append(f"Not read: {error.message}.")
            continue
        found.append(file)
        if file.borrowable:
            file.borrowed = not _names_real_paths(checkout, file)
        else:
            named = (posixpath.join(file.folder, name) for name in _IMPORT.findall(file.text))
            waiting += [p for p in map(posixpath.normpath, named) if p in checkout.present.files]
    return found


def _names_real_paths(checkout: Checkout, file: InstructionFile) -> bool:
    paths = {word.removeprefix("./") for word in file.slashed_words}
    deep = [path for path in paths if path.count("/") > 1 and not path.startswith(".")]
    real = sum(path in checkout.present for path in deep if not path.endswith("package.json"))
    return real > 1 and real * 8 > len(deep)


def _for_project(path: str) -> bool:
    if (
        re.search(r"(^|/)(docs?|content|guides?)/([^.]*/)?[a-z]+\.md$", path)
        and "memory" not in path
    ):
        return False  # a page about an agent, such as docs/agents.md
    return ours(path) and not _NOT_FOR_THIS_PROJECT.search(path)


@cache
def _loaded() -> re.Pattern[str]:
    escaped = (re.escape(pattern) for pattern in instruction_patterns())
    either = "|".join(p.replace(r"\*\*/", "(?:.*/)?").replace(r"\*", "[^/]*") for p in escaped)
    return re.compile(rf"(?i)(?:^|/)(?:{either})$")


def _on_disk(root: Path, within: str) -> list[str]:
    """People often have git ignore these files, and agents load them all the same."""
    return [
        path.relative_to(root).as_posix()
        for pattern in instruction_patterns()
        for path in (root / within).glob(pattern)
    ]


def _private_notes(home: Home, folder: Path) -> list[str]:
    return [
        str(note)
        for agent, loads in instructions().items()
        if (memory := memories().get(agent))
        for index in loads.project_files(home, folder)
        if index.name == memory.index_name and not index.is_relative_to(folder)
        for note in sorted(index.parent.glob("*.md"))
    ]
