"""The commands and paths that instruction files ask for, read without asking git."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.inside import MAX_BYTES
from muster.instructions.instruction_file import InstructionFile
from muster.instructions.stale_line import Commit, ProjectCheck, StaleLine

MOST_FILES = 40
"""The nearest to the root, since the review reads them as it opens."""


class WrittenCode(NamedTuple):
    file: str
    line: int
    text: str
    """The whole line."""
    code: str


def written_code(check: ProjectCheck, words: set[str]) -> list[WrittenCode]:
    """From the files that hold one of these words. What a line forbids is left out."""
    found: list[WrittenCode] = []
    for name in check.files[:MOST_FILES]:
        with suppress(MusterError):
            text = Document.read(Path(check.folder, name), limit=MAX_BYTES).text
            found += _code_in(name, text) if any(word in text for word in words) else []
    return found


def line_added(folder: Path, finding: StaleLine) -> Commit | None:
    """The commit that last wrote the line. `folder` is the repository's root."""
    from muster.instructions.checkout import Checkout

    return Checkout(folder).added(finding.file, finding.text)


@lru_cache(maxsize=1_000)
def _code_in(name: str, text: str) -> list[WrittenCode]:
    return list(_steps(InstructionFile(name, text)))


def _steps(file: InstructionFile) -> Iterator[WrittenCode]:
    for passage in file.passages:
        for at, code in passage.code():
            if not passage.denies(at):
                steps = code.partition(" #")[0].strip().removeprefix("$ ")
                for step in filter(None, map(str.strip, re.split(r"&&|[;|]", steps))):
                    yield WrittenCode(file.path, passage.line, file.lines[passage.line - 1], step)
