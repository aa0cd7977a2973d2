"""Finding each exchange's row in whatever the model printed."""

import json
import re
from collections.abc import Iterator, Sequence

from muster.detect.hit import BUILT_IN

Row = dict[str, object]

_OBJECT_START = re.compile(r'\{\s*"')
_TRAILING_COMMA = re.compile(r",(?=\s*\}\s*(?:[\]\n`]|,\s*[{\]]|\Z))")
_MAX_STARTS = 300
"""Each start that is not JSON costs a pass over the text."""


def rows_in(printed: str, ids: Sequence[str]) -> list[Row | None]:
    """A row for each id, or None. Fences, prose, a cut-off end and unknown rows do no harm."""
    text = _TRAILING_COMMA.sub("", printed.rpartition("</think>")[2])
    rows = [row for value in _objects(text) for row in _rows(value)]
    if len(rows) == len(ids) and not any("id" in row for row in rows):
        return list(rows)
    named = {str(row.get("id")).strip().lower(): row for row in rows}  # a second thought wins
    return [named.get(one) for one in ids]


def _objects(text: str) -> Iterator[object]:
    decoder, at = json.JSONDecoder(strict=False), 0
    for _ in range(_MAX_STARTS):
        if not (start := _OBJECT_START.search(text, at)):
            return
        try:
            value, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            at = start.end()
        else:
            yield value


def _rows(value: object, key: str = "", depth: int = 0) -> Iterator[Row]:
    if depth > 6:
        return
    if isinstance(value, str) and '"claim"' in value:  # a client's envelope around the reply
        value = list(_objects(value))
    if isinstance(value, list):
        for one in value:
            yield from _rows(one, "", depth + 1)
    elif isinstance(value, dict):
        row = {name.strip().lower(): one for name, one in value.items()}
        if BUILT_IN.keys() & row.keys():
            yield {"id": key, **row} if key else row
        else:
            for name, one in row.items():
                yield from _rows(one, str(row.get("id", name)), depth + 1)
