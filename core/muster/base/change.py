"""A previewed, atomic edit of a person's file, refused if the file moved on, and reversible."""

import os
import stat
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import AnyStr, NamedTuple

from muster.base.errors import MusterError, explain
from muster.base.windows_files import patiently


class FileMovedOn(MusterError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} changed since Muster read it, so it was left as it is",
            hint="Look at the file as it now stands, then try again.",
        )


class Change(NamedTuple):
    """Make one with `Document.edited`. None stands for a file that does not exist."""

    path: Path
    before: bytes | None
    after: bytes | None

    def __bool__(self) -> bool:
        return self.before != self.after

    def for_the_record(self) -> "Change":
        """As it may be stored, to be reversed later."""
        return self

    def apply(self) -> None:
        self._check()
        if not self:
            return
        if self.after is None:
            _finish(self.path.resolve().unlink, self._check)
        else:
            write_atomically(self.path, self.after, check=self._check)

    def _check(self) -> None:
        if read_bytes(self.path) != self.before:
            raise FileMovedOn(self.path)

    def reverse(self) -> "Change":
        """The change that takes this one back, keeping later edits to other lines."""
        current = read_bytes(self.path)
        if current in (self.after, self.before):
            return Change(self.path, current, self.before)
        if current is None or self.after is None:
            raise FileMovedOn(self.path)
        base = self.after.splitlines(keepends=True)
        ours = line_edits(base, (self.before or b"").splitlines(keepends=True))
        theirs = line_edits(base, current.splitlines(keepends=True))
        if any(a < d and c < b for a, b, _ in ours for c, d, _ in theirs):
            raise FileMovedOn(self.path)
        # At one place, the later edit goes in first, so that restored lines stand before it.
        for start, end, lines in sorted(theirs + ours, key=lambda edit: edit[:2], reverse=True):
            base[start:end] = lines
        return Change(self.path, current, b"".join(base))


def apply_all(changes: Sequence[Change]) -> None:
    """Apply every change or none."""
    done: list[Change] = []
    try:
        for change in changes:
            change.apply()
            done.append(change)
    except BaseException:
        reverse_all(done)
        raise


def reverse_all(changes: Sequence[Change]) -> None:
    for change in reversed(changes):
        change.reverse().apply()


def line_edits(old: list[AnyStr], new: list[AnyStr]) -> list[tuple[int, int, list[AnyStr]]]:
    """Each stretch `old[start:end]` that differs, with the lines that replace it."""
    from difflib import SequenceMatcher

    # Most edits are small: set the shared ends aside, since the matcher is quadratic.
    head, tail, shortest = 0, 0, min(len(old), len(new))
    while head < shortest and old[head] == new[head]:
        head += 1
    while tail < shortest - head and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return [
        (head + start, head + end, new[first:last])
        for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def read_bytes(path: Path, limit: int | None = None) -> bytes | None:
    """None when the file does not exist. Never waits on a pipe or device."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise MusterError(f"{path}: not a regular file", hint="Give the path of a text file.")
        if limit is not None and status.st_size > limit:
            raise MusterError(
                f"{path}: {status.st_size:,} bytes is over the limit of {limit:,}",
                hint="Split the file, or move the bulk of it elsewhere.",
            )
        return patiently(path.read_bytes)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise explain(error) from error


def write_atomically(
    path: Path, content: bytes, *, private: bool = False, check: Callable[[], None] = lambda: None
) -> None:
    """Whole or not at all. A symlink stays a symlink, and the file keeps its permissions."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.muster")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as out:
            if private:
                draft.chmod(0o600)
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            out.write(content)
            out.flush()
            os.fsync(out.fileno())
        _finish(lambda: draft.replace(target), check)
    except OSError as error:
        error.filename = str(path)
        raise explain(error) from error
    finally:
        with suppress(OSError):
            draft.chmod(0o600)  # Windows deletes no read-only file
        with suppress(OSError):
            draft.unlink()


def _finish(step: Callable[[], object], check: Callable[[], None]) -> None:
    """A program that holds the file open may be saving it, so each further try checks again."""

    def checked() -> None:
        check()
        step()

    try:
        step()
    except PermissionError:
        patiently(checked)
