"""The slow way to read JSON: lines that are huge, or that a crash, race or editor has spoiled."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

Record = dict[str, Any]

_DECODER = json.JSONDecoder(strict=False)
_FILLER = re.compile("(?:[ \\t\\r\\n\0\x1a]+|\ufeff+)*+")
_OPENING = re.compile(r'\{"(?:parentUuid|type|timestamp|id)":')
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SEARCH_BUDGET = 50_000_000
_STRING_END = 4 * 2**20  # more than history keeps or searches of either end of any text
_STRING = rb'(?s)"(?:[^"\\]++|\\.)*+"?'
# Inside neither an escape, a surrogate pair nor a character.
_SAFE_CUT = rb"(?<=[^\\])\\(?!u[dD][c-fC-F])|(?<=[^\\]{6})[^\x80-\xbf]"


def decoded(raw: bytes) -> str:
    """UTF-8, or else the Windows code page in which an editor saved it."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        holds_utf8 = not raw.decode("utf-8", "ignore").isascii()
        return raw.decode("utf-8" if holds_utf8 or b"\xff" in raw else "cp1252", "replace")


def shortened(line: bytes) -> bytes:
    """Without the middle of any huge string, which would take several times its size to decode."""
    if len(line) <= 2 * _STRING_END:
        return line
    pieces, at, safe = [], 0, re.compile(_SAFE_CUT)
    for string in re.finditer(_STRING, line):
        head, tail = string.start() + _STRING_END, string.end() - _STRING_END
        cut = safe.search(line, head, tail) if head < tail else None
        if cut and (resumed := safe.search(line, tail, string.end())):
            pieces.append(line[at : cut.start()])
            at = resumed.start()
    return b"".join([*pieces, line[at:]])


def value_at(text: str, start: int = 0) -> tuple[Any, int]:
    """The JSON value that begins here, and where it ends. Raises ValueError."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if _SURROGATE_ESCAPE.search(text, start, end):
            # Half an emoji parses, but could then be neither stored nor searched.
            spelled = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
            value = json.loads(spelled.decode("utf-16", "replace"))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return value, end


def salvage(text: str) -> tuple[list[Record], str]:
    """The whole records in some text, and what was wrong with the rest, if anything was."""
    records: list[Record] = []
    at = _skip(text, 0)
    while at < len(text):
        try:
            value, end = value_at(text, at)
        except ValueError as error:
            reason = getattr(error, "msg", str(error)).partition(":")[0].removesuffix(" at")
            return [*records, *_glued(text, at)], f"not valid JSON ({reason.lower()})"
        if not isinstance(value, dict):
            return records, "not a JSON object"
        records.append(value)
        at = _skip(text, end)
    return records, ""


def _glued(text: str, torn: int) -> list[Record]:
    """A whole record that was written straight after a torn one."""
    tries = min(_SEARCH_BUDGET // len(text) + 1, 200)
    for opening in islice(_OPENING.finditer(text, torn + 1), tries):
        with suppress(ValueError):
            value, end = value_at(text, opening.start())
            if _skip(text, end) == len(text):
                return [value]
    return []


def _skip(text: str, at: int) -> int:
    filler = _FILLER.match(text, at)
    return filler.end() if filler else at
