"""A block that Muster owns inside a person's Markdown file, between two comment lines."""

import re
from pathlib import Path

from muster.base.errors import MusterError


def block_body(text: str, name: str, path: Path) -> str | None:
    """What stands between the markers, or None when the file has no such block."""
    found = _markers(text, name, path)
    return text[found[0].end() : found[1].start()].strip("\n") if found else None


def with_block(text: str, name: str, body: str, path: Path) -> str:
    """The text with this block rewritten in place, or added at the end."""
    block = f"<!-- muster:{name} -->\n{body.strip()}\n<!-- /muster:{name} -->"
    if found := _markers(text, name, path):
        return text[: found[0].start()] + block + text[found[1].end() :]
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{block}\n"


def without_block(text: str, name: str, path: Path) -> str:
    if not (found := _markers(text, name, path)):
        return text
    before, after = text[: found[0].start()], text[found[1].end() + 1 :]
    return (before[:-1] if before.endswith("\n\n") else before) + after


def _markers(text: str, name: str, path: Path) -> list[re.Match[str]]:
    pattern = rf"(?im)^[ \t]*<!--[ \t]*(/?)muster:{re.escape(name)}[ \t]*-->[ \t]*$"
    found = list(re.finditer(pattern, text))
    if found and [marker[1] for marker in found] != ["", "/"]:
        line = text.count("\n", 0, found[0].start()) + 1
        raise MusterError(
            f"{path}:{line}: the muster:{name} markers do not form one block",
            hint=f"Keep one <!-- muster:{name} --> line and one <!-- /muster:{name} --> after it.",
        )
    return found
