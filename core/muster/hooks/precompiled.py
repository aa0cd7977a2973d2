"""What `__pycache__` does for modules, done for patterns and for the methods of dataclasses.

Python compiles both afresh in every process, which is a third of what the heavier hooks cost.
This leans on CPython's internals, so it runs only on versions where they are known, and only in a
hook's own short-lived process. Without it, hooks give the same answers more slowly.
"""

import dataclasses
import marshal
import os
import re
import sys
import zlib
from contextlib import suppress
from typing import Any

NEWEST_KNOWN = (3, 13)
_MOST_KEPT = 2_000

_compile = re.compile


class Precompiled:
    def __init__(self, cache: str) -> None:
        self._path = os.path.join(cache, f"precompiled-{sys.hexversion:x}")
        self._kept: dict[object, Any] = {}
        with suppress(OSError, EOFError, TypeError, ValueError), open(self._path, "rb") as file:
            checksum, body = int.from_bytes(file.read(4)), file.read()
            self._kept = marshal.loads(body) if zlib.crc32(body) == checksum else {}
        self._loaded = len(self._kept)

    def install(self) -> None:
        """Only `re.compile` is served: patterns built from a log's text go to `re.search`."""
        if sys.implementation.name == "cpython" and sys.version_info[:2] <= NEWEST_KNOWN:
            vars(re)["compile"], vars(dataclasses)["exec"] = self.pattern, self.execute

    def pattern(self, pattern: Any, flags: int = 0) -> "re.Pattern[Any]":
        if type(pattern) is not str:
            return _compile(pattern, flags)
        if (key := (pattern, int(flags))) not in self._kept:
            self._kept[key] = _program(*key)
        return sys.modules["_sre"].compile(pattern, *self._kept[key])  # type: ignore[no-any-return]

    def execute(self, source: str, *namespaces: dict[str, Any]) -> None:
        if source not in self._kept:
            self._kept[source] = compile(source, "<string>", "exec")
        exec(self._kept[source], *namespaces)

    def save(self) -> None:
        if len(self._kept) == self._loaded:
            return
        from pathlib import Path

        from muster.base.change import write_atomically
        from muster.base.errors import MusterError
        from muster.base.home import private_folder

        # Entries of earlier releases are never asked for again, so a full store starts afresh.
        body = marshal.dumps(self._kept if len(self._kept) < _MOST_KEPT else {})
        with suppress(MusterError, OSError):
            private_folder(Path(self._path).parent)
            write_atomically(Path(self._path), zlib.crc32(body).to_bytes(4) + body)


def _program(source: str, flags: int) -> tuple[object, ...]:
    """The arguments that `re.compile` would hand to the matching engine."""
    parsed = vars(re)["_parser"].parse(source, flags)
    code = [int(step) for step in vars(re)["_compiler"]._code(parsed, flags)]
    state = parsed.state
    names = {number: name for name, number in state.groupdict.items()}
    by_number = tuple(names.get(number) for number in range(state.groups))
    return int(flags | state.flags), code, state.groups - 1, state.groupdict, by_number
