"""One log file, streamed: however it is compressed or encoded, and whatever is wrong in it."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from muster.base.document import sniff_encoding
from muster.logs.salvage import Record, decoded, salvage, shortened, value_at

MAX_LINE = 64 * 2**20
"""Bytes in one record, or in a log that is a single document."""

MAX_MENDED = 16 * 2**20
"""Mending a damaged record takes several times its size in memory."""

_STEP = 2**20
_STRETCH = 2**17
_NAMED_PROBLEMS = 20
_OVER_LIMIT = f"over the limit of {MAX_LINE >> 20} MiB"
# What a reader raises when a field holds another type than its agent ever wrote there.
_WRONG_SHAPE = (TypeError, AttributeError, LookupError, ValueError, RecursionError)

Shape = tuple[str | tuple[str, "Shape"], ...]
"""The fields that a reader uses: a name, or a name with those used in its object or objects."""


class UnreadableLog(Exception):
    """The rest of this file cannot be read. The message is the reason."""


class LogProblem(NamedTuple):
    path: str
    line: int
    """0 when it concerns the whole file."""
    reason: str

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.reason}"


class Log:
    def __init__(self, path: Path, offset: int = 0, *, brief: bool = False) -> None:
        self.path = path
        self.offset, self.line = offset, 1
        """Where the record being read starts. Set them to begin further in."""
        self.reported = 0
        """Damage before this offset was counted by an earlier import."""
        self.brief = brief
        """So little will be read that importing msgspec would cost more than it saves."""
        self.on_progress: Callable[[int], object] = lambda _: None
        self.plain = True
        """Uncompressed UTF-8, in which an offset can be found again."""
        self.damaged = 0
        self.problems: list[LogProblem] = []

    def feed(self, take: Callable[[Record], None], shape: Shape = ()) -> None:
        """Give each JSON record to `take`. Those that fail are counted, and the rest go on."""
        self.give(take, self.records(shape))

    def give(self, take: Callable[[Record], None], records: Iterable[Record]) -> None:
        for record in records:
            try:
                take(record)
            except _WRONG_SHAPE:
                self.skip("a field does not hold what it should")

    def records(self, shape: Shape = ()) -> Iterator[Record]:
        decode = _exact if self.brief else _pruning(shape)
        offset, number = self.offset, self.line
        held = bytearray()  # lines that do not parse alone may be one record with raw line ends
        for lines, dropped in self._stretches():
            for line in lines:
                try:
                    record = decode(line)
                except (ValueError, RecursionError):
                    record = None
                if record is None or held:
                    yield from self._hold(held, line, record, (offset, number))
                else:
                    self.offset, self.line = offset, number
                    yield record
                offset += len(line)
                number += 1
            offset += dropped
        yield from self._salvaged(held)

    def head(self, size: int = 2**16) -> bytes:
        """The first bytes, decompressed and as UTF-8."""
        with self._opened(0) as (_, stream):
            return _utf8(stream.read(size))

    def text(self) -> str:
        """The whole of a log that is one document."""
        with self._opened(0) as (_, stream):
            whole = stream.read(MAX_LINE + 1)
        if len(whole) > MAX_LINE:
            raise UnreadableLog(f"the document is {_OVER_LIMIT}")
        return decoded(_utf8(whole)).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def skip(self, reason: str, line: int | None = None) -> None:
        if self.offset >= self.reported:
            self.damaged += 1
            if len(self.problems) < _NAMED_PROBLEMS:
                self.problems.append(LogProblem(str(self.path), line or self.line, reason))

    def _hold(
        self, held: bytearray, line: bytes, record: Record | None, place: tuple[int, int]
    ) -> Iterator[Record]:
        """Take a line that did not parse, or one that follows such a line."""
        if held and (line.startswith(b"{") or not line or len(held) + len(line) > MAX_MENDED):
            yield from self._salvaged(held)
        if not held:
            self.offset, self.line = place
        if record is not None and not held:
            yield record
        elif not line:
            self.skip(f"the line is {_OVER_LIMIT}")
        elif len(line) > MAX_MENDED:
            self.skip("not valid JSON, and too long to mend")
        else:
            held += line

    def _salvaged(self, held: bytearray) -> Iterator[Record]:
        text = decoded(bytes(held))
        held.clear()
        records, fault = salvage(text)
        if not fault:
            yield from records
            return
        for number, line in enumerate(io.StringIO(text, newline="\n"), start=self.line):
            records, fault = salvage(line)
            if fault:
                self.skip(fault if line.endswith("\n") else "the last line is unfinished", number)
            yield from records

    def _stretches(self) -> Iterator[tuple[list[bytes], int]]:
        """Some whole lines at a time, and how many bytes were left out of the last."""
        with self._opened(self.offset) as (raw, stream):
            unreported = 0
            while lines := io.BytesIO(_utf8(stream.read(_STRETCH))).readlines():
                lines[-1], dropped = _whole_line(lines[-1], stream)
                yield lines, dropped
                if (unreported := unreported + _STRETCH) > _STEP:
                    unreported = 0
                    self.on_progress(raw.tell())

    @contextmanager
    def _opened(self, offset: int) -> Iterator[tuple[BinaryIO, Any]]:
        with self.path.open("rb") as raw, ExitStack() as wrappers:
            stream = wrappers.enter_context(_decompressed(raw))
            encoding = sniff_encoding(stream.peek(200)[:200])[1]
            if encoding != "utf-8":
                stream = io.TextIOWrapper(stream, encoding, errors="replace", newline="\n")
                wrappers.enter_context(stream)
            self.plain = stream is raw
            if offset:
                raw.seek(offset)
            yield raw, stream


@contextmanager
def _decompressed(raw: Any) -> Iterator[Any]:
    magic = raw.peek(4)[:4]
    if magic == b"\x28\xb5\x2f\xfd":
        import zstandard

        failures: tuple[type[Exception], ...] = (zstandard.ZstdError,)
        frames = zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True)
        stream: Any = io.BufferedReader(frames)
    elif magic.startswith(b"\x1f\x8b"):
        import gzip
        import zlib

        stream, failures = gzip.GzipFile(fileobj=raw), (EOFError, zlib.error, gzip.BadGzipFile)
    else:
        stream, failures = raw, ()
    try:
        yield stream
    except failures as error:
        raise UnreadableLog(f"the compressed data is damaged ({error})") from None


def _utf8(read: bytes | str) -> bytes:
    return read if isinstance(read, bytes) else read.encode("utf-8", "replace")


def _whole_line(start: bytes, stream: Any) -> tuple[bytes, int]:
    """The line that starts so, and the bytes left out of it: all, if it is over the limit."""
    line, length, piece = io.BytesIO(), 0, start
    while piece:
        if (length := length + len(piece)) <= MAX_LINE:
            line.write(piece)
        piece = b"" if piece.endswith(b"\n") else _utf8(stream.readline(_STEP))
    kept = shortened(line.getvalue()) if length <= MAX_LINE else b""
    return kept, length - len(kept)


def _exact(line: bytes) -> Record | None:
    text = line.decode()
    value, end = value_at(text)
    return value if isinstance(value, dict) and not text[end:].strip() else None


@cache
def _pruning(shape: Shape) -> Callable[[bytes], Record | None]:
    """A decoder that builds only the named fields. Most bytes of a log are in the others."""
    from typing import TypedDict

    import msgspec

    def typed(fields: Shape) -> Any:
        types = dict((name, Any) if isinstance(name, str) else nested(*name) for name in fields)
        return TypedDict("Fields", types, total=False)  # type: ignore[operator]

    def nested(name: str, fields: Shape) -> tuple[str, Any]:
        one = typed(fields) | str | None
        return name, one | list[one]  # type: ignore[valid-type]

    return msgspec.json.Decoder(typed(shape) if shape else dict).decode
