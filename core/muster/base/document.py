"""A text file as people really save it, read as clean text and edited without collateral change."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from muster.base.change import Change, line_edits, read_bytes
from muster.base.errors import MusterError

MAX_BYTES = 10_000_000

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# A byte that is not UTF-8 nearly always came from a Windows editor.
_STRAY_BYTES = {0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(0x80, 0x100)}
_STRAY = re.compile("[\udc80-\udcff]")
_LINE_END = re.compile(r"\r*\n|\r")


class Document(NamedTuple):
    path: Path
    raw: bytes | None
    """None when the file does not exist."""
    text: str
    """With no byte-order mark, and every line ending in a plain newline."""
    encoding: str = "utf-8"
    bom: bytes = b""
    garbled: bool = False
    """Some bytes were not valid UTF-8 and were read as Windows-1252."""

    @classmethod
    def read(cls, path: Path, *, limit: int = MAX_BYTES) -> "Document":
        """A missing file is an empty document; an unreadable or oversized one is an error."""
        return cls.of(path, read_bytes(path, limit))

    @classmethod
    def of(cls, path: Path, raw: bytes | None) -> "Document":
        if raw is None:
            return cls(path, None, "")
        bom, encoding = sniff_encoding(raw)
        text = _decode(path, raw[len(bom) :], encoding)
        garbled = not text.isascii() and _STRAY.search(text) is not None
        if garbled:
            text = text.translate(_STRAY_BYTES)
        if "\r" in text:
            text = _LINE_END.sub("\n", text)
        return cls(path, raw, text, encoding, bom, garbled)

    @property
    def exists(self) -> bool:
        return self.raw is not None

    def edited(self, text: str) -> Change:
        """The change that makes the file read as `text`. Untouched lines keep their bytes."""
        if self.raw is not None and text == self.text:
            return Change(self.path, self.raw, self.raw)
        stored = _decode(self.path, (self.raw or b"")[len(self.bom) :], self.encoding)
        ends = _LINE_END.findall(stored)
        usual = max(sorted(set(ends)), key=ends.count, default="\n")
        old, new = self.text.split("\n"), text.split("\n")
        lines = list(zip(_LINE_END.split(stored), [*ends, usual], strict=True))
        legacy = self.garbled and _STRAY.sub("", stored).isascii()
        for start, end, added in reversed(line_edits(old, new)):
            lines[start:end] = [(self._legacy(line) if legacy else line, usual) for line in added]
        body = "".join(line + end for line, end in lines[:-1]) + lines[-1][0]
        errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
        return Change(self.path, self.raw, self.bom + body.encode(self.encoding, errors))

    def _legacy(self, line: str) -> str:
        try:
            return line.encode("cp1252").decode("ascii", "surrogateescape")
        except UnicodeEncodeError as error:
            raise MusterError(
                f"{self.path}: its encoding (Windows-1252) cannot hold {line[error.start]!r}",
                hint="Save the file as UTF-8 and try again.",
            ) from None


def diff_of(change: Change, context: int = 2) -> list[str]:
    """Unified diff lines, without the file header."""
    from difflib import unified_diff

    texts = (Document.of(change.path, raw).text for raw in (change.before, change.after))
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in texts)
    return list(unified_diff(old, new, n=context, lineterm=""))[2:]


def sniff_encoding(raw: bytes) -> tuple[bytes, str]:
    """The byte-order mark, if any, and the encoding of a file that starts with these bytes."""
    for bom, encoding in _BOMS:
        if raw.startswith(bom):
            return bom, encoding
    head = raw[:200]
    for zeros, others, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        if head[zeros::2].count(0) > len(head) / 4 and 0 not in head[others::2]:
            return b"", encoding
    return b"", "utf-8"


def _decode(path: Path, body: bytes, encoding: str) -> str:
    try:
        return body.decode(encoding, "surrogateescape" if encoding == "utf-8" else "strict")
    except UnicodeDecodeError as error:
        raise MusterError(
            f"{path}: starts as {encoding.upper()} but is damaged at byte {error.start}",
            hint="Open it in an editor and save it as UTF-8.",
        ) from None
