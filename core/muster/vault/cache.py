"""What Muster remembers of a vault for speed. Any of it may be missing, damaged or unwritable."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from muster.base.change import write_atomically
from muster.base.errors import MusterError
from muster.base.home import private_folder
from muster.vault.folder import Vault

T = TypeVar("T")


def kept(vault: Vault, name: str, version: str = "") -> bytes:
    """What `keep` stored under this name and version; empty when that cannot be had."""
    with suppress(OSError):
        header, _, content = (vault.cache / name).read_bytes().partition(b"\n")
        if header == _header(version, content):
            return content
    return b""


def keep(vault: Vault, name: str, content: bytes, version: str = "") -> None:
    with suppress(OSError, MusterError):
        path = private_folder(vault.cache) / name
        write_atomically(path, _header(version, content) + b"\n" + content)


def cached(vault: Vault, name: str, state: object, shape: type[T], make: Callable[[], T]) -> T:
    """What `make` gives. It is called again only when `state` or this package has changed."""
    import msgspec  # not for a session's start, which only needs `kept`

    version = f"{zlib.crc32(msgspec.msgpack.encode((state, code_stamp()))):x}"
    if packed := kept(vault, name, version):
        return msgspec.msgpack.decode(packed, type=shape)
    made = make()
    keep(vault, name, msgspec.msgpack.encode(made), version)
    return made


@cache
def code_stamp() -> int:
    """Changes with this package, so that no cache outlives the code that filled it.

    Unlike `code_version`, it reads no file: every search waits for it.
    """
    sources = sorted(
        (name, status.st_size, status.st_mtime_ns)
        for folder, _, names in os.walk(os.path.dirname(__file__))
        for name in names
        if name.endswith(".py") and (status := os.stat(os.path.join(folder, name)))
    )
    return zlib.crc32(repr(sources).encode())


def _header(version: str, content: bytes) -> bytes:
    return f"{version} {zlib.crc32(content):08x}".encode()
