"""Adding and removing one value in JSON text, so that every other character stays as it was.

The text must be valid JSON, but for comments. A trail is the keys and list positions that lead to
a value.
"""

import json
import re
from functools import partial
from typing import NamedTuple

from muster.base.typed_file import Trail

_SPACE = re.compile(r"[ \t\r\n]*")
_INDENT = re.compile(r'(?m)^([ \t]+)"')
_STRING_OR_COMMENT = re.compile(r'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)')
_DECODER = json.JSONDecoder()
_dumps = partial(json.dumps, ensure_ascii=False)


class _Span(NamedTuple):
    key: str | int
    start: int
    """Where the member begins: at its key, in an object."""
    value: int
    end: int


def uncommented(text: str) -> str:
    """With spaces for its comments, so that everything keeps its place."""
    if "//" not in text and "/*" not in text:
        return text
    return _STRING_OR_COMMENT.sub(lambda it: it[1] or re.sub(r"[^\r\n]", " ", it[0]), text)


def appended(text: str, trail: Trail, value: object, key: str | None = None) -> str:
    """With one more member at the end of a list, or of an object when `key` is given."""
    plain = uncommented(text)
    parent = _find(plain, trail)
    members = _members(plain, parent.value)
    label = "" if key is None else f"{_dumps(key)}: "
    if not members:
        outer = _margin(plain, parent.start)
        inner = outer + _indent(plain)
        member = f"\n{inner}{label}{_written(plain, value, inner)}"
        ending = _if_commented(text[parent.value + 1 : parent.end - 1]) or f"\n{outer}"
        return text[: parent.value + 1] + member + ending + text[parent.end - 1 :]
    last = members[-1]
    before, margin = len(plain[: last.start].rstrip()), _margin(plain, last.start)
    gap = plain[before : last.start]
    if gap != text[before : last.start]:
        gap = f"\n{margin}" if "\n" in gap else " "
    body = _written(plain, value, margin) if "\n" in gap else _dumps(value)
    return f"{text[: last.end]},{gap}{label}{body}{text[last.end :]}"


def replaced(text: str, trail: Trail, value: object) -> str:
    plain = uncommented(text)
    old = _find(plain, trail)
    return text[: old.value] + _written(plain, value, _margin(plain, old.start)) + text[old.end :]


def removed(text: str, trail: Trail) -> str:
    """Comments around the member stay."""
    plain = uncommented(text)
    parent, gone = _find(plain, trail[:-1]), _find(plain, trail)
    members = _members(plain, parent.value)
    if place := members.index(gone):
        start, end = members[place - 1].end, gone.end
    elif len(members) > 1:
        start, end = gone.start, members[1].start
    else:
        start, end = parent.value + 1, parent.end - 1
    gaps = (
        "".join(text[at] for at in gap if plain[at] != ",")
        for gap in (range(start, gone.start), range(gone.end, end))
    )
    return text[:start] + "".join(map(_if_commented, gaps)) + text[end:]


def _if_commented(gap: str) -> str:
    return gap if gap.strip() else ""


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
