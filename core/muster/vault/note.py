"""One Markdown file: its frontmatter, headings and sections. Lines count from 1."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.vault import frontmatter
from muster.vault.dates import as_of_dates, leading_date
from muster.vault.folder import INBOX, Vault, is_history, is_template
from muster.vault.inbox_secrets import masked
from muster.vault.markdown import Heading, LineRole, scan
from muster.vault.markdown import without_bullet as without_bullet

MAX_NOTE_BYTES = 5_000_000

TYPES = ("project", "task", "area", "person", "hub")
NEED_STATUS = ("project", "task")
STATUSES = ("active", "parked", "done")
NOW, NEVER_DRIFT, DECISIONS, LOG = "Now", "Never drift", "Decisions", "Log"

_AFTER_DATE = re.compile(r"[*_\])`:]*\s*(?:[:–—-]\s+)?")
_MARKER = re.compile(r"(?i)\s*<!--\s*(/?)muster:")
_STANDARD = re.compile(
    r"(?i)[\W_]*+((?a:now|never[ \xa0_-]++drift|decisions|log))"
    r"(?:[\W_]*+$|[*_\s]*+(?:[(:,{–—]|- |as of\b))"
)


class NoteLine(NamedTuple):
    number: int
    text: str
    """Without its bullet."""

    @property
    def as_of(self) -> date | None:
        return max((dated.day for dated in as_of_dates(self.text) if dated.day), default=None)

    @property
    def day(self) -> date | None:
        """The date that a log or decision line starts with."""
        dated = leading_date(self.text)
        return dated.day if dated else None

    @property
    def fact(self) -> str:
        """The text after that date."""
        dated = leading_date(self.text)
        return _AFTER_DATE.sub("", self.text[dated.end :], 1) if dated else self.text


class NoteSection(NamedTuple):
    heading: Heading
    end: int
    """Its last line."""
    lines: tuple[NoteLine, ...]
    """Without blank lines, comments and subheadings."""


@dataclass(frozen=True)
class Note:
    file: str
    document: Document

    @cached_property
    def lines(self) -> list[str]:
        return self.document.text.split("\n")

    @cached_property
    def block(self) -> list[str]:
        """The frontmatter's lines, fences included."""
        return self.lines[: frontmatter.block_length(self.lines)]

    @cached_property
    def fields(self) -> list[frontmatter.FrontmatterField]:
        return frontmatter.top_fields(self.block)

    @cached_property
    def properties(self) -> frontmatter.Properties:
        return frontmatter.properties(self.block)

    def field(self, name: str) -> str:
        """A one-line field, or the only item of a list, which is how Obsidian often saves one."""
        found = next((field for field in reversed(self.fields) if field.name == name), None)
        if found is None:
            return ""
        if not found.value or found.value[0] in ">|[":
            texts = self.properties.texts(name)
            return texts[0] if len(texts) == 1 else found.value
        return found.value

    @cached_property
    def type(self) -> str:
        """One of TYPES for a managed note, and empty for any other."""
        named = self.field("type").lower()
        if named not in TYPES or is_history(self.file) or is_template(self.file):
            return ""
        return "" if self.is_agent_memory else named

    @cached_property
    def is_agent_memory(self) -> bool:
        """Claude Code's memory notes also say `type: project`, and mean something else by it."""
        names = {field.name for field in self.fields}
        if "status" in names or names.isdisjoint(("name", "description", "type", "metadata")):
            return False
        listed_by = self.document.path.with_name("MEMORY.md")
        return {"name", "description"} <= names or listed_by.exists()

    @property
    def status(self) -> str:
        return self.field("status").lower()

    @property
    def name(self) -> str:
        """What a link calls it."""
        return self.file.rpartition("/")[2][:-3]

    @property
    def title(self) -> str:
        first = next((heading.text for heading in self.headings[:1] if heading.level == 1), "")
        return first or self.field("title") or self.name

    @property
    def aliases(self) -> list[str]:
        """Older Obsidian notes have them on one line, with commas and no brackets."""
        values, found = self.properties.values, []
        for name in ("aliases", "alias"):
            texts = self.properties.texts(name)
            found += texts[0].split(",") if texts and isinstance(values[name], str) else texts
        return [alias.strip() for alias in found if alias.strip()]

    @cached_property
    def _scanned(self) -> tuple[list[LineRole], list[Heading]]:
        return scan(self.lines, len(self.block))

    @property
    def roles(self) -> list[LineRole]:
        return self._scanned[0]

    @property
    def headings(self) -> list[Heading]:
        return self._scanned[1]

    @cached_property
    def generated(self) -> set[int]:
        """The numbers of the lines in Muster's marked blocks, markers included."""
        numbers: set[int] = set()
        opened = 0
        for number, line in enumerate(self.lines if "muster:" in self.document.text else (), 1):
            if self.roles[number - 1] is LineRole.COMMENT and (marker := _MARKER.match(line)):
                if marker[1] and opened:
                    numbers.update(range(opened, number + 1))
                opened = 0 if marker[1] else number
        return numbers

    def after(self, change: Change) -> "Note":
        """The note as it will be once this change to it is applied."""
        return Note(self.file, Document.of(change.path, change.after))

    def section(self, name: str) -> NoteSection | None:
        """The first section under this heading, whatever its level, case or decoration."""
        return self.sections.get(name)

    @cached_property
    def sections(self) -> dict[str, NoteSection]:
        """Those of Now, Never drift, Decisions and Log that the note has, in its own order."""
        named = [(heading, _standard_name(heading.text)) for heading in self.headings]
        found: dict[str, NoteSection] = {}
        for at, (heading, name) in enumerate(named):
            # A note may be titled "Now" or "Decisions" and still have that section.
            is_title = at == 0 and heading.level == 1 and any(n == name for _, n in named[1:])
            if name and name not in found and not is_title:
                ends = [h.line for h, other in named[at + 1 :] if other or h.level <= heading.level]
                ends += [number for number in self.generated if number > heading.line]
                end = min(ends, default=len(self.lines) + 1) - 1
                found[name] = NoteSection(heading, end, tuple(self.body(heading.line + 1, end)))
        return found

    def section_lines(self, name: str) -> tuple[NoteLine, ...]:
        section = self.section(name)
        return section.lines if section else ()

    def body(self, first: int = 1, last: int | None = None) -> list[NoteLine]:
        """The person's own prose and code, line by line."""
        span, written = slice(first - 1, last), (LineRole.PROSE, LineRole.CODE)
        numbered = enumerate(zip(self.lines[span], self.roles[span], strict=True), start=first)
        return [
            NoteLine(number, text)
            for number, (line, role) in numbered
            if role in written and number not in self.generated and (text := without_bullet(line))
        ]


def _standard_name(heading: str) -> str:
    """`## now`, `## 🔥 Now:` and `## Now (as of 3 Jan 2027)` are all the Now heading."""
    found = _STANDARD.match(heading)
    return re.sub(r"[\W_]+", " ", found[1]).capitalize() if found else ""


def read_note(vault: Vault, file: str, *, missing_ok: bool = False) -> Note:
    document = Document.read(vault.root / file, limit=MAX_NOTE_BYTES)
    if not document.exists and not missing_ok:
        raise MusterError(
            f"{vault.root / file}: no such note", hint="`muster now list` names the managed notes."
        )
    return Note(file, masked(document) if file == INBOX else document)


def headings_in(lines: list[str]) -> list[Heading]:
    """Of any Markdown file, below its frontmatter."""
    return scan(lines, frontmatter.block_length(lines))[1]
