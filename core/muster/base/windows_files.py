"""Files on Windows, where an open one cannot be replaced and an append is not atomic."""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

WINDOWS = sys.platform == "win32"
PATIENCE_SECONDS = 3.0

# A Windows lock keeps readers out too, so it is taken on a byte that no file here reaches.
_FAR_BYTE = 2**31 - 2


def patiently(action: "Callable[[], T]") -> "T":
    """An editor, a sync client or a virus scanner usually lets go of a file within moments."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if not WINDOWS or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def append_whole(descriptor: int, line: bytes) -> None:
    """Add to a file that was opened for appending, never over another process's line."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while WINDOWS and not _lock(descriptor, take=True) and time.monotonic() < deadline:
        time.sleep(0.001)
    try:
        os.write(descriptor, line)
    finally:
        _lock(descriptor, take=False)


def _lock(descriptor: int, *, take: bool) -> bool:
    if sys.platform == "win32":
        import msvcrt

        os.lseek(descriptor, _FAR_BYTE, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK if take else msvcrt.LK_UNLCK, 1)
        except OSError:
            return False
    return True
