"""A version for what is stored, taken from the code that makes it, so nobody has to raise one."""

import re
import zlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"from muster\b([\w.]*) import (\([^)]*|.*)")


@cache
def code_version(*names: str) -> str:
    """Changes with these modules or packages, and with any of Muster's that they import.

    Where Muster is installed, when, and with which line ends, makes no difference.
    """
    waiting = [path for name in names for path in _sources(name)]
    sums: dict[Path, int] = {}
    while waiting:
        if (path := waiting.pop()) not in sums:
            sums[path], imported = _read(path)
            waiting += imported
    return f"{zlib.crc32(repr(sorted(sums.values())).encode()):08x}"


def _sources(name: str) -> list[Path]:
    place = _PACKAGE.joinpath(*name.split(".")[1:])
    return list(place.rglob("*.py")) or [place.with_suffix(".py")]


@cache
def _read(path: Path) -> tuple[int, list[Path]]:
    """A file's checksum, and the modules that it imports. Parsing it would take far longer."""
    source = path.read_bytes().replace(b"\r\n", b"\n")
    imported = []
    for module, members in _IMPORT.findall(source):
        imported += _modules(module.decode(), members.decode())
    return zlib.crc32(source), imported


def _modules(module: str, members: str) -> list[Path]:
    if own := _file(module):
        return [own]
    return list(filter(None, (_file(f"{module}.{name}") for name in re.findall(r"\w+", members))))


@cache
def _file(module: str) -> Path | None:
    path = _PACKAGE / f"{module[1:].replace('.', '/')}.py"
    return path if path.is_file() else None
