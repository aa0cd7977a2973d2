"""TOML and JSON that people type, read into dataclasses with errors that name the line.

msgspec would convert these too, but costs a hook more than its whole budget, and neither
forgives spelling (`Max-Calls`, `"yes"`) nor suggests a key.
"""

import json
import re
import tomllib
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from datetime import date, datetime, time
from enum import Enum
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from muster.base.document import Document
from muster.base.errors import MusterError

T = TypeVar("T")
Trail = tuple[str | int, ...]

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_WANTED = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    date: "a date such as 2027-01-15",
}


def parse_toml(document: Document) -> dict[str, Any]:
    try:
        return tomllib.loads(document.text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        at = re.match(r"line (\d+)", place)
        line = int(at[1]) if at else document.text.rstrip().count("\n") + 1
        raise _syntax_error(document, line, f"not valid TOML: {cause}") from None


def parse_json(document: Document) -> Any:
    try:
        return json.loads(document.text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply or too long a number")
        line = getattr(error, "lineno", 1)
        raise _syntax_error(document, line, f"not valid JSON: {cause}") from None


def _syntax_error(document: Document, line: int, cause: str) -> MusterError:
    source = document.text.split("\n")[line - 1]
    hints = {
        r"[“”‘’]": 'Replace the curly quotes with plain ones (").',
        r"[\xa0\u200b\u3000\ufeff]": "Retype the line: it has an invisible or no-break space.",
        r"^\s*```": "Remove the ``` lines: they belong to the page that this was copied from.",
        r"^\s*(//|/\*)": "Remove the comment: JSON has none, and TOML starts one with #.",
        r"^(<<<<<<<|=======|>>>>>>>)": "Resolve the merge conflict.",
        r'"[^"]*\\[^"\\]': "Double each backslash, or write the path with forward slashes.",
        r"= *(True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
        r"^[\w -]+= *[^\s\"'\[{\d]": "Put text in quotes.",
    }
    hint = next((hint for sign, hint in hints.items() if re.search(sign, source)), "")
    return MusterError(f"{document.path}:{line}: {cause}", hint=hint or "Mend that line.")


def plain_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


def suggestion(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(plain_key(word), known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."


def convert(value: object, shape: type[T], document: Document, trail: Trail = ()) -> T:
    """Parsed data as `shape`: dataclasses, tuples, dicts, enums, optionals and scalars."""
    return cast(T, _convert(value, shape, document, trail))


def problem(document: Document, trail: Trail, message: str, hint: str = "") -> MusterError:
    """An error about the value that these keys and list positions lead to."""
    return MusterError(f"{document.path}:{line_of(document, trail)}: {message}", hint=hint)


def line_of(document: Document, trail: Trail) -> int:
    """The parsers keep no positions, so follow the keys down the text."""
    text, at, table = document.text, 0, ""
    for step in trail:
        if isinstance(step, str):
            table = re.escape(plain_key(step)).replace("_", "[-_ ]")
            found = re.compile(rf"(?im)^[^#\n]*?\b({table})[\"']?\s*[=:\].]").search(text, at)
            at = found.start(1) if found else at
            continue
        headers = re.finditer(rf"(?im)^[ \t]*\[\[\s*{table}\s*\]\]", text)
        starts = [header.start() for header in headers] or _object_starts(text, at)
        at = starts[step] if step < len(starts) else at
    return text.count("\n", 0, at) + 1


def _object_starts(text: str, at: int) -> list[int]:
    """Where each `{…}` of the first list after `at` begins."""
    starts, depth = [], 0
    for mark in re.compile(r'"(?:[^"\\\n]|\\.)*"|[][{}]').finditer(
        text, max(text.find("[", at), 0)
    ):
        if mark[0] == "{" and depth == 1:
            starts.append(mark.start())
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if depth <= 0:
            break
    return starts


def _convert(value: object, shape: Any, document: Document, trail: Trail) -> object:
    origin, inner = get_origin(shape), get_args(shape)
    name = next((step for step in reversed(trail) if isinstance(step, str)), "the file")
    if origin is UnionType:
        wanted = next(option for option in inner if option is not NoneType)
        return None if value is None else _convert(value, wanted, document, trail)
    if origin is tuple:
        values = value if isinstance(value, list) else [value]
        return tuple(_convert(v, inner[0], document, (*trail, n)) for n, v in enumerate(values))
    if origin is dict or is_dataclass(shape):
        if not isinstance(value, dict):
            raise problem(document, trail, f"{name} must be a table of keys and values")
        if origin is dict:
            return {k: _convert(v, inner[1], document, (*trail, k)) for k, v in value.items()}
        return _record(value, shape, document, trail)
    if issubclass(shape, Enum):
        choices = {plain_key(str(member.value)): member for member in shape}
        if (member := choices.get(plain_key(str(value)))) is None:
            hint = suggestion(str(value), [str(member.value) for member in shape])
            raise problem(document, trail, f"{name} cannot be {value!r}", hint)
        return member
    with suppress(KeyError, ValueError):
        return _scalar(value, shape)
    raise problem(document, trail, f"{name} is {value!r}", f"Write {_WANTED[shape]}.")


def _scalar(value: object, shape: type) -> object:
    if type(value) is shape:
        return value
    if isinstance(value, dict | list | bool | NoneType):
        raise ValueError(value)
    if shape is bool:
        return _BOOLEANS[str(value).strip().lower()]
    if shape is date:
        return (
            value.date() if isinstance(value, datetime) else date.fromisoformat(str(value).strip())
        )
    if shape is str and isinstance(value, time):
        return value.isoformat("minutes")
    return shape(str(value).strip())


def _record(table: dict[str, object], shape: Any, document: Document, trail: Trail) -> object:
    hints, values = get_type_hints(shape), {}
    for key, value in table.items():
        if (name := plain_key(key)) not in hints:
            hint = suggestion(key, list(hints))
            raise problem(document, (*trail, key), f"unknown key {key!r}", hint)
        if name in values:
            raise problem(document, (*trail, key), f"{name} is set twice", "Keep one.")
        values[name] = _convert(value, hints[name], document, (*trail, key))
    for field in fields(shape):
        if field.name not in values and field.default is field.default_factory is MISSING:
            raise problem(document, trail, f"{field.name} is missing", "Add it.")
    try:
        return shape(**values)
    except ValueError as error:  # a dataclass checks its own ranges in __post_init__
        raise problem(document, trail, str(error), "Change the value.") from None
