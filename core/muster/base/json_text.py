"""Adding and removing one value in JSON text, so that every other character stays as it was.

The text must be valid JSON. A trail is the keys and list positions that lead to a value.
"""

import json
import re
from functools import partial
from typing import NamedTuple

from muster.base.typed_file import Trail

_SPACE = re.compile(r"[ \t\r\n]*")
_INDENT = re.compile(r'(?m)^([ \t]+)"')
_DECODER = json.JSONDecoder()
_dumps = partial(json.dumps, ensure_ascii=False)


class _Span(NamedTuple):
    key: str | int
    start: int
    """Where the member begins: at its key, in an object."""
    value: int
    end: int


def appended(text: str, trail: Trail, value: object, key: str | None = None) -> str:
    """With one more member at the end of a list, or of an object when `key` is given."""
    parent = _find(text, trail)
    members = _members(text, parent.value)
    label = "" if key is None else f"{_dumps(key)}: "
    if not members:
        outer = _margin(text, parent.start)
        inner = outer + _indent(text)
        member = f"\n{inner}{label}{_written(text, value, inner)}\n{outer}"
        return text[: parent.value + 1] + member + text[parent.end - 1 :]
    last = members[-1]
    gap = text[len(text[: last.start].rstrip()) : last.start]
    body = _written(text, value, _margin(text, last.start)) if "\n" in gap else _dumps(value)
    return f"{text[: last.end]},{gap}{label}{body}{text[last.end :]}"


def replaced(text: str, trail: Trail, value: object) -> str:
    old = _find(text, trail)
    return text[: old.value] + _written(text, value, _margin(text, old.start)) + text[old.end :]


def removed(text: str, trail: Trail) -> str:
    parent, gone = _find(text, trail[:-1]), _find(text, trail)
    members = _members(text, parent.value)
    if place := members.index(gone):
        return text[: members[place - 1].end] + text[gone.end :]
    if len(members) > 1:
        return text[: gone.start] + text[members[1].start :]
    return text[: parent.value + 1] + text[parent.end - 1 :]


def _find(text: str, trail: Trail) -> _Span:
    start = _skip(text, 0)
    span = _Span("", start, start, len(text.rstrip()))
    for step in trail:
        # Of two equal keys, parsers keep the last.
        span = {member.key: member for member in _members(text, span.value)}[step]
    return span


def _members(text: str, opening: int) -> list[_Span]:
    members: list[_Span] = []
    at = _skip(text, opening + 1)
    while text[at] not in "]}":
        start, key = at, len(members)
        if text[opening] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _skip(text, _skip(text, at) + 1)
        end = _DECODER.raw_decode(text, at)[1]
        members.append(_Span(key, start, at, end))
        at = _skip(text, end)
        at = _skip(text, at + 1) if text[at] == "," else at
    return members


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _margin(text: str, at: int) -> str:
    line = text.rfind("\n", 0, at) + 1
    return text[line : _skip(text, line)]


def _indent(text: str) -> str:
    return found[1] if (found := _INDENT.search(text)) else "  "


def _written(text: str, value: object, margin: str) -> str:
    return _dumps(value, indent=_indent(text)).replace("\n", f"\n{margin}")
