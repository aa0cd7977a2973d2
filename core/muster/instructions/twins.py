"""Copies of one instruction file, kept for different agents, of which only one was edited."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from muster.agents.profiles import instruction_patterns
from muster.base.text import count
from muster.instructions.checkout import Checkout
from muster.instructions.instruction_file import InstructionFile
from muster.instructions.stale_line import StaleLine

SHARED, FEWEST_LINES, MOST_COPIES = 0.7, 8, 8


def drifted_twins(checkout: Checkout, files: Sequence[InstructionFile]) -> Iterator[StaleLine]:
    families = defaultdict(list)
    for file in files:
        families[_role(file.path)].append(file)
    for family in families.values():
        for pair in combinations(family[:MOST_COPIES], 2):
            yield from _compared(checkout, *pair)


def _role(path: str) -> str:
    """The same for a folder's main files, and for one skill or rule in two agents' folders."""
    if inside := re.fullmatch(r"(.*?)(?<![^/])\.[\w-]+/(.+/.+)\.\w+", path):
        return f"{inside[1]}*/{inside[2]}"
    return re.sub(r"(^|/)\.[\w-]+$", "", posixpath.dirname(path))


def _own_lines(file: InstructionFile) -> dict[str, int]:
    """Without the lines that name an agent or its files, which twins rightly word differently."""
    names = {re.split(r"[^a-z]", one.lower().lstrip("."))[0] for one in instruction_patterns()}
    naming = re.compile(rf"\b({'|'.join(sorted(names - {'docs', 'memory', ''}))})\b")
    start = file.lines.index("---", 1) if file.lines[0] == "---" and "---" in file.lines[1:] else 0
    words = (" ".join(re.findall(r"\w+", line.lower())) for line in file.lines)
    return {
        line: number
        for number, line in enumerate(words, 1)
        if number > start and len(line) > 11 and not naming.search(line)
    }


def _compared(
    checkout: Checkout, one: InstructionFile, other: InstructionFile
) -> Iterator[StaleLine]:
    lines = {file.path: _own_lines(file) for file in (one, other)}
    fewer, more = sorted(lines.values(), key=len)
    shared = len(fewer.keys() & more.keys())
    if shared < max(FEWEST_LINES, SHARED * len(fewer), len(more) / 3):
        return
    changes = {path: checkout.last_change(path) for path in lines}
    times = {path: change.at.timestamp() if change else 0 for path, change in changes.items()}
    behind, ahead = sorted((one, other), key=lambda f: (times[f.path], len(lines[f.path])))
    if changes[behind.path] == changes[ahead.path]:
        return  # written together, so they differ on purpose
    missed = lines[ahead.path].keys() - lines[behind.path].keys()
    outdated = [n for line, n in lines[behind.path].items() if line not in lines[ahead.path]]
    if missed:
        line = min(outdated, default=1)
        yield StaleLine(
            behind.path,
            line,
            "drifted-twin",
            f"it is a copy of {ahead.path}, but lacks {count(len(missed), 'line')} of it",
            "Bring it up to date, or make one file a link to the other.",
            ahead.path,
            behind.lines[line - 1],
            cause=changes[ahead.path],
            severity="warning",
        )
