"""hook-log.jsonl: the one file that hooks append to, and that `mine` takes in.

Neither side waits for the other. A record is never lost; one taken in twice has the same `id`.
"""

import os
import time

from muster.base.lean_json import dumps, loads
from muster.base.windows_files import append_whole, patiently

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Record = dict[str, Any]

NAME = "hook-log.jsonl"
PROOF = "muster-proof"
"""The session, and the kind of record, of the call that proves an install."""

_COMMON = ("id", "at", "kind", "agent", "session", "folder")
_OPENING = b'{"id":"'
_SET_ASIDE = ".taking"
_BATCH = 5_000


def append(data: str, kind: str, agent: str, session: str, folder: str, **fields: object) -> None:
    """Add a record, which parallel hooks cannot interleave."""
    at = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime())
    common = zip(_COMMON, (os.urandom(8).hex(), at, kind, agent, session, folder), strict=True)
    line = f"{dumps(dict(common) | fields)}\n".encode()
    path = os.path.join(data, NAME)
    if not os.path.isdir(data):
        os.makedirs(data, mode=0o700, exist_ok=True)
    while not patiently(lambda: _written(path, line)):
        pass


def _written(path: str, line: bytes) -> bool:
    """False when `drain` moved the file meanwhile, and may have read it before this line."""
    with open(path, "ab", buffering=0, opener=_private) as log:
        append_whole(log.fileno(), line)
        try:
            return os.path.samestat(os.fstat(log.fileno()), os.stat(path))
        except FileNotFoundError:
            return False


def _private(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0), 0o600)


def waiting(data: str) -> "Iterator[Record]":
    """The records not yet taken in, oldest first. Changes nothing."""
    for path in (*_set_aside(data), os.path.join(data, NAME)):
        yield from _records(path)


def drain(data: str, store: "Callable[[list[Record]], object]") -> int:
    """Hand every record to `store` in batches, and count them. The caller holds the import lock.

    A file goes only after `store` has had all of it, so a crash repeats records and loses none.
    """
    from contextlib import suppress
    from itertools import islice

    path, taken = os.path.join(data, NAME), 0
    # Windows refuses while a hook has the file open; the next import gets it.
    with suppress(FileNotFoundError, PermissionError):
        os.rename(path, f"{path}.{time.time_ns()}{_SET_ASIDE}")
    for aside in _set_aside(data):
        records = _records(aside)
        while batch := list(islice(records, _BATCH)):
            store(batch)
            taken += len(batch)
        with suppress(PermissionError):
            os.unlink(aside)
    return taken


def _set_aside(data: str) -> list[str]:
    names = os.listdir(data) if os.path.isdir(data) else []
    ours = (name for name in names if name.startswith(NAME) and name.endswith(_SET_ASIDE))
    return [os.path.join(data, name) for name in sorted(ours)]


def _records(path: str) -> "Iterator[Record]":
    if not os.path.isfile(path):
        return
    with open(path, "rb") as lines:
        for line in lines:
            # A write cut short by a full disk leaves half a record in front of the next one.
            whole = line[max(line.rfind(_OPENING), 0) :]
            try:
                record = loads(whole.decode("utf-8", "replace"))
            except (ValueError, RecursionError):
                continue
            if isinstance(record, dict) and all(isinstance(record.get(k), str) for k in _COMMON):
                yield record
