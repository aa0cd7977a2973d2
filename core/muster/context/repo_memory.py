"""Lasting memory: `docs/agent-memory/` in the repository, and what the vault knows of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from muster.base.inside import is_inside
from muster.context.briefing import MOST_ENTRIES, ContextTier, Piece
from muster.vault.folder import INBOX, Vault
from muster.vault.frontmatter import block_length

FOLDER = "docs/agent-memory"
MAX_FILES = 40

_HEADING = re.compile(r"(#{1,6})\s")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s")
_VAULT_RANK = -1_000_000
"""The vault's lines are few and current, so they go before any entry of a memory file."""


def memory_files(root: Path) -> list[Path]:
    folder = root / FOLDER
    if not folder.is_dir():
        return []
    if not is_inside(root, folder):
        return [folder]  # reading it is refused, with the reason
    return sorted(path for path in folder.iterdir() if path.suffix.lower() == ".md")


def file_pieces(source: str, text: str) -> list[Piece]:
    """Files grow at the end, so their last entries get room first."""
    found = list(entries(text))
    kept = found[-MOST_ENTRIES:]
    why = "in this repository's lasting memory"
    older = (
        [Piece(ContextTier.LASTING, "Memory", source, "", why)] if len(found) > len(kept) else []
    )
    return older + [
        Piece(ContextTier.LASTING, "Memory", source, entry, why, len(kept) - place)
        for place, entry in enumerate(kept)
    ]


def entries(text: str) -> Iterator[str]:
    """A section under a subheading is one entry, unless it is only a list.

    Elsewhere each list item and each paragraph is one.
    """
    for heading, blocks in _sections(text):
        labelled = any(block[2:].startswith("**") for block in blocks)  # "- **Cause**: …"
        if not heading:
            yield from blocks
        elif labelled or not all(map(_BULLET.match, blocks)):
            yield "\n".join([heading, *blocks])
        else:
            yield from (f"({heading.strip('# ')}) {_BULLET.sub('', b, count=1)}" for b in blocks)


def _sections(text: str) -> Iterator[tuple[str, list[str]]]:
    lines = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).split("\n")
    heading, level, fenced, parted = "", 0, False, True
    blocks: list[list[str]] = []
    for line in map(str.rstrip, lines[block_length(lines) :]):
        found = None if fenced else _HEADING.match(line)
        if found and not (blocks and 1 < level < len(found[1]) and not _BULLET.match(blocks[0][0])):
            yield heading, ["\n".join(block) for block in blocks]
            level, blocks = len(found[1]), []
            heading = line if level > 1 else ""
        elif line:
            opens = not fenced and not line[0].isspace() and (parted or _BULLET.match(line))
            if not blocks or (opens and not line.startswith(("```", "~~~"))):
                blocks.append([])
            blocks[-1].append(line)
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        parted = not line
    yield heading, ["\n".join(block) for block in blocks]


def vault_pieces(vault: Vault, project: str) -> list[Piece]:
    from muster.vault.repo_notes.for_agent import repository_memory

    memory = repository_memory(vault, project)
    found: list[tuple[str, str, str, str]] = []
    for note in memory.notes:
        dated = f"last dated {note.as_of}" if note.as_of else "not dated"
        now = f"Now (STALE: {dated})" if note.stale else "Now"
        found += [
            ("Never drift", note.file, line, "this project's note") for line in note.never_drift
        ]
        found += [(now, note.file, line, "this project's note") for line in note.now]
    for line in reversed(memory.inbox):
        fact = f"{line.day}: {line.fact}" if line.day else line.fact
        found.append(("Not yet filed", INBOX, fact, "captured in this project"))
    shown = {file: vault.home.short(vault.root / file) for file in {one[1] for one in found}}
    return [
        Piece(ContextTier.LASTING, heading, shown[file], text, why, rank)
        for rank, (heading, file, text, why) in enumerate(found, start=_VAULT_RANK)
    ]
