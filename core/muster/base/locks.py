"""Locks between processes. The operating system releases one when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from muster.base.errors import MusterError
from muster.base.home import Home, private_folder


class Busy(MusterError):
    pass


@contextmanager
def locked(home: Home, name: str, *, wait: float = 60) -> Iterator[None]:
    """Hold the lock for one kind of work, such as "import", waiting at most `wait` seconds."""
    from filelock import FileLock, Timeout

    lock = FileLock(private_folder(home.data / "locks") / f"{name}.lock", mode=0o600)
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise Busy(f"Another {name} is running", hint="Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()
