"""What Muster remembers of a vault for speed. Any of it may be missing, damaged or unwritable."""

import zlib
from contextlib import suppress

from muster.base.change import write_atomically
from muster.base.errors import MusterError
from muster.base.home import private_folder
from muster.vault.folder import Vault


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


def _header(version: str, content: bytes) -> bytes:
    return f"{version} {zlib.crc32(content):08x}".encode()
