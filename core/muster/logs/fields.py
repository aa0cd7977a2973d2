"""Reading fields that may be missing, null, or of a type that one release alone wrote."""

import re
from contextlib import suppress

from muster.logs.salvage import Record, value_at


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object) -> int | None:
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def table(value: object) -> Record:
    """An object, also when it was written as JSON inside a string."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            value = value_at(value)[0]
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def joined(content: object) -> str:
    """A message's text, whether it is a string or a list of parts."""
    if not isinstance(content, list):
        return text(content)
    parts = (part.get("text") if isinstance(part, dict) else part for part in content)
    return "\n".join(filter(None, map(text, parts)))


def tagged(text: str, tag: str) -> str:
    """What the first `<tag>` holds."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def without(text: str, *tags: str) -> str:
    """The text with every closed element of these tags removed."""
    for tag in tags:
        if f"</{tag}>" in text:
            *closed, rest = text.split(f"</{tag}>")
            text = "".join(piece.partition(f"<{tag}>")[0] for piece in closed) + rest
    return text.strip()


def last_number(pattern: str, text: str) -> int | None:
    """The pattern's group in its last match: a client's own marker follows a command's output."""
    found = re.findall(pattern, text)
    return int(found[-1]) if found else None
