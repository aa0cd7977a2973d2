"""`_inbox.md`: facts that wait for an owner note. The prompt hook imports this."""

import os
import re
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from muster.base import clock
from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError, explain
from muster.base.home import private_file, private_folder
from muster.base.locks import Busy
from muster.base.redact import redact, redact_lines
from muster.base.text import printable
from muster.vault.folder import INBOX, Vault
from muster.vault.frontmatter import block_length
from muster.vault.inbox_layout import indented, item_end, unwrapped
from muster.vault.inbox_secrets import InboxChange, holds_a_secret
from muster.vault.markdown import bullet, without_bullet
from muster.vault.settings import vault_settings

COMMIT_SECONDS = 5
MAX_FACT = 4_000
PERSON, AGENT = "person", "agent"

_STAMP = re.compile(
    r"(?i)(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?):?\s+"
    r"|(\d{4}-\d\d-\d\d):\s+"
)
_TAG = re.compile(r"""(?i)\b(project|by)\s*=\s*(?:"([^"]*)"|(\S+))""")
_NO_FACT = re.compile(r"\s*(?:#{1,6}(?:\s|$)|```[^`]*$|~~~|[-=*_\s]*$)")


@dataclass(frozen=True, slots=True)
class InboxLine:
    number: int
    source: str
    """The whole item, as it stands in the file. It may be several lines."""
    fact: str
    """One line, and then any list or code that stands under it."""
    at: datetime | None = None
    project: str = ""
    """The project's name."""
    by: str = PERSON
    has_secret: bool = False
    """The file has one here, which is masked in `source` and `fact`."""

    @property
    def day(self) -> date | None:
        return self.at.astimezone().date() if self.at else None

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + self.source.count("\n") + 1)

    @property
    def box(self) -> str:
        """A task's `[ ] ` or `[x] `."""
        mark = bullet(self.source).rstrip()
        return f"{mark[-3:]} " if mark.endswith("]") else ""


class Inbox(NamedTuple):
    document: Document
    lines: tuple[InboxLine, ...]

    def edited(self, text: str) -> Change:
        return InboxChange(*self.document.edited(text))

    def without(self, gone: Collection[InboxLine]) -> Change:
        numbers = {number for line in gone for number in line.numbers}
        lines = enumerate(self.document.text.split("\n"), start=1)
        kept = [text for number, text in lines if number not in numbers]
        if self.document.text.count("\n") + 1 in numbers:  # the line above keeps its line end
            kept.append("")
        return self.edited("\n".join(kept))

    def with_lines(self, sources: Collection[str]) -> Change:
        """Add whole lines at the end, such as ones that are put back."""
        text = self.document.text
        gap = "\n" if sources and text and not text.endswith("\n") else ""
        return self.edited(text + gap + "".join(f"{source}\n" for source in sources))


def read_inbox(vault: Vault) -> Inbox:
    return inbox_of(Document.read(vault.root / INBOX))


def inbox_of(document: Document) -> Inbox:
    typed, lines = document.text.split("\n"), redact_lines(document.text).split("\n")
    at, found, in_comment = block_length(lines), [], False
    while at < len(lines):
        source, end = lines[at], at + 1
        # A captured line is never hidden by a comment that someone left open above it.
        if (in_comment or source.lstrip().startswith("<!--")) and not _is_stamped(source):
            in_comment = "-->" not in source
        elif not _NO_FACT.match(source) and parse_line(source).fact:
            end = item_end(lines, at, _is_stamped)
            line = parse_line("\n".join(lines[at:end]), at + 1)
            found.append(replace(line, has_secret=lines[at:end] != typed[at:end]))
        at = end
    return Inbox(document, tuple(found))


def _is_stamped(source: str) -> bool:
    return _STAMP.match(without_bullet(source)) is not None


def parse_line(source: str, number: int = 0) -> InboxLine:
    """A line as `capture` writes it. One typed with only the fact counts too."""
    first, _, rest = source.partition("\n")
    fact, at = without_bullet(first), None
    if stamp := _STAMP.match(fact):
        with suppress(ValueError, OverflowError, OSError):
            at = datetime.fromisoformat((stamp[1] or stamp[2]).upper()).astimezone()
            fact = fact[stamp.end() :]
    before, opened, comment = fact.rpartition("<!--")
    inside, closed, after = comment.partition("-->")
    found = _TAG.findall(inside) if opened and closed else []
    tags = {key.lower(): quoted or bare for key, quoted, bare in found}
    by = PERSON if tags.get("by", PERSON).lower() == PERSON else AGENT
    fact = " ".join((f"{before} {after}" if tags else fact).split())
    if rest:
        head, below = unwrapped(f"{fact}\n{rest}")
        fact = "\n".join([head, *below])
    return InboxLine(number, source, fact, at, tags.get("project", ""), by)


def item_text(fact: str, *, stamp: str, project: str, by: str) -> str:
    """An item as `capture` writes it, with secrets masked. Empty when the fact is."""
    lines = [printable(line.expandtabs(4)) for line in redact(fact).strip().splitlines()]
    head, below = unwrapped("\n".join(lines).strip())
    name = re.sub(r'["<>\s]+', " ", printable(project)).strip()
    tag = "" if not name else f'project="{name}" ' if " " in name else f"project={name} "
    first = " ".join(filter(None, ["-", stamp, head, f"<!-- {tag}by={by} -->"]))
    return "\n".join([first, *indented(below)]) if head else ""


def capture(vault: Vault, fact: str, *, project: str = "", by: str = PERSON) -> InboxLine:
    """Add one item, with secrets masked. `project` is the project's name."""
    if len(fact) > MAX_FACT:
        raise MusterError(
            f"That is {len(fact):,} characters, and a fact may have {MAX_FACT:,}",
            hint="Write it as a note, and capture one line that links to it.",
        )
    if not (source := item_text(fact, stamp=clock.stamp(), project=project, by=by)):
        raise MusterError("There is nothing to capture", hint='Try: muster capture "the fact"')
    with inbox_lock(vault, wait=10):
        inbox = Inbox(Document.read(vault.root / INBOX), ())
        change = inbox.with_lines([source])
        _append(change.path, (change.after or b"")[len(change.before or b"") :])
    written = Document.of(change.path, change.after).text
    return parse_line(source, written.count("\n") - source.count("\n"))


def _append(path: Path, added: bytes) -> None:
    """Appending, unlike replacing, cannot lose a line from a writer that knows no lock."""
    try:
        with path.open("ab", buffering=0) as out:
            size = out.tell()
            written = out.write(added)
            if written < len(added):  # the disk is full: leave no half line
                out.truncate(size)
                raise MusterError(f"{path}: the disk is full", hint="Free some space and retry.")
            os.fsync(out.fileno())
    except OSError as error:
        error.filename = str(path)
        raise explain(error) from error


@contextmanager
def inbox_lock(vault: Vault, *, wait: float = 60) -> Iterator[None]:
    """Hold this, briefly, from reading the inbox to rewriting it. It is not re-entrant.

    `locks.locked` is not used because filelock costs a hook more than its whole budget.
    """
    folder = private_folder(vault.home.data / "locks")
    deadline = time.monotonic() + wait
    with open(folder / f"inbox-{vault.key}.lock", "wb", opener=private_file) as lock:
        while not _take(lock.fileno()):
            if time.monotonic() > deadline:
                raise Busy("Another Muster is writing the inbox", hint="Try again in a moment.")
            time.sleep(0.01)
        yield  # closing the file releases the lock


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            except OSError:  # not always a PermissionError
                return False
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def commit_capture(vault: Vault) -> None:
    """Commit the inbox alone. The person's other changes, staged or not, stay as they are."""
    from muster.base.git import git, repository_root

    if not vault_settings(vault.home).commit_captures or not repository_root(vault.root):
        return
    # Parallel captures would fight over git's own lock.
    with inbox_lock(vault, wait=COMMIT_SECONDS):
        if holds_a_secret(Document.read(vault.root / INBOX)):
            return
        if git(vault.root, "status", "--porcelain", "--", INBOX, timeout=COMMIT_SECONDS):
            git(vault.root, "add", "--", INBOX, timeout=COMMIT_SECONDS)
            # Git's hooks would inherit literal pathspecs.
            commit = ("--no-literal-pathspecs", "commit", "-m", "Capture a fact", "--", INBOX)
            git(vault.root, *commit, timeout=COMMIT_SECONDS)
