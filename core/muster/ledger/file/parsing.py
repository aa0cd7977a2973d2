"""Reading Atlas.md: the list dialect and the heading dialect, as people and models write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from muster.base.document import Document
from muster.ledger.entry import EntryState, LedgerEntry
from muster.ledger.file.entry_lines import Block, field_key

MAX_BYTES = 1_000_000

TITLE = "# Atlas Ledger"
HEADINGS = {
    EntryState.CLAUSE: "## Confirmed Clauses",
    EntryState.OBSERVATION: "## Provisional Observations",
    EntryState.RETIRED: "## Retired Clauses",
}

_HEADING = re.compile(r" {0,3}(#{1,6})\s*+(\S.*)")
_LIST_ENTRY = re.compile(
    r"(?i) *+(?:(?:[-*+]|\d{1,4}[.)]) *+)?[*_`\\]*+[\[【]? *+([LO])[ -]?(\d{1,9})"
    r"(?: *+\\?[\]】][*_`]*+|[*_`]*+(?= *+[(（]seen))(.*)"
)
_HEADING_ENTRY = re.compile(r"(?i) {0,3}#{2,6}\s*+[*_`]*+\[?([LO])-?(\d{1,9})\b\]?[*_`]*+(.*)")
_CONFLICT = re.compile(r"(<{7}|>{7}|\|{7})( |$)")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_SPACES = {0xA0: " ", 0x3000: "  "}
_RULE = re.compile(r" {0,3}([-*_=])\1{2,}\s*$")


@dataclass(frozen=True, slots=True)
class LedgerProblem:
    line: int
    message: str
    stops_writes: bool = False


@dataclass(frozen=True)
class LedgerFile:
    document: Document
    entries: tuple[LedgerEntry, ...]
    spans: dict[str, range]
    """The lines of everything that has an id, counted from 0, whether it parsed or not."""
    sections: dict[EntryState, range]
    """From each heading to the last line of its section that is not blank or a rule."""
    problems: tuple[LedgerProblem, ...]
    unrelated: bool = False
    """Some other file that happens to have the name."""

    @cached_property
    def _by_id(self) -> dict[str, LedgerEntry]:
        return {entry.id: entry for entry in self.entries}

    def entry(self, entry_id: str) -> LedgerEntry | None:
        return self._by_id.get(entry_id)

    def line(self, entry_id: str) -> int:
        return self.spans[entry_id].start + 1 if entry_id in self.spans else 1


def read_ledger_file(path: Path) -> LedgerFile:
    return parse(Document.read(path, limit=MAX_BYTES))


@lru_cache(maxsize=128)  # each kind of item in the Clauses pane reads every ledger
def parse(document: Document) -> LedgerFile:
    reader = _Reader()
    for number, line in _content(document.text.split("\n"), reader.problems):
        reader.take(number, line)
    entries, spans, problems = [], dict[str, range](), reader.problems
    for block in reader.blocks:
        if block.id in spans:
            first = spans[block.id].start + 1
            problems.append(
                LedgerProblem(block.start + 1, f"{block.id} is also the id at line {first}", True)
            )
            continue
        spans[block.id] = range(block.start, block.end)
        if fault := block.fault():
            problems.append(LedgerProblem(block.start + 1, f"{block.id} {fault}"))
        else:
            entries.append(block.entry())
    if document.text.strip() and not (reader.titled or reader.sections or entries):
        message = "not a ledger: it has no Atlas Ledger title, section heading or entry"
        return LedgerFile(document, (), {}, {}, (LedgerProblem(1, message, True),), unrelated=True)
    problems.sort(key=lambda problem: problem.line)
    return LedgerFile(document, tuple(entries), spans, reader.sections, tuple(problems))


def _content(lines: list[str], problems: list[LedgerProblem]) -> Iterator[tuple[int, str]]:
    """The lines that can hold entries: not blank, commented out or a fenced example."""
    closer, opened = "", 0
    for number, line in enumerate(lines):
        bare = line.strip()
        if _CONFLICT.match(line):
            if line.startswith("<"):
                problems.append(LedgerProblem(number + 1, "an unresolved merge conflict", True))
            elif not any(problem.stops_writes for problem in problems[-1:]):
                problems.append(LedgerProblem(number + 1, "a leftover conflict marker", True))
        elif closer:
            closer = "" if closer in bare else closer
        elif bare.startswith("<!--"):
            closer, opened = "" if "-->" in bare else "-->", number
        elif line.startswith(("```", "~~~")) and line[:3] not in line.lstrip("`~"):
            closer, opened = line[:3], number
        elif bare:
            yield number, _COLOUR.sub("", line).expandtabs(4).translate(_SPACES)
    if closer:
        problems.append(
            LedgerProblem(opened + 1, f"no closing {closer}, so the rest is hidden", True)
        )


@dataclass
class _Reader:
    blocks: list[Block] = field(default_factory=list)
    sections: dict[EntryState, range] = field(default_factory=dict)
    problems: list[LedgerProblem] = field(default_factory=list)
    titled: bool = False
    section: EntryState | None = None
    block: Block | None = None

    def take(self, number: int, line: str) -> None:
        if _RULE.match(line):
            self.block = None
            return
        if start := self._entry_start(line):
            entry_id = f"{start[1].upper()}{int(start[2])}"
            self.block = Block(entry_id, self.section, number, number + 1)
            self.block.take_header(start[3])
            self.blocks.append(self.block)
        elif heading := self._heading(line):
            self._enter(number, len(heading[1]), " ".join(heading[2].lower().split()))
        elif not (self.block and self.block.take(number, line)):
            self.block = None
            if field_key(line) == "WHEN" or (self.section and re.match(r"[-*+] +\[[^ xX]", line)):
                self._stray(number)
        if self.section:
            self.sections[self.section] = range(self.sections[self.section].start, number + 1)

    def _entry_start(self, line: str) -> re.Match[str] | None:
        # A wrapped value may well begin with a mention of another entry.
        wrapped = self.block and self.block.key and line.startswith(" " * (self.block.indent + 2))
        return None if wrapped else _LIST_ENTRY.match(line) or _HEADING_ENTRY.match(line)

    def _heading(self, line: str) -> re.Match[str] | None:
        return None if self.block and line[0] == " " else _HEADING.match(line)

    def _enter(self, number: int, level: int, name: str) -> None:
        self.block = None
        self.titled |= level == 1 and "atlas ledger" in name
        for state, heading in HEADINGS.items():
            if heading[3:].lower().removesuffix("s") in name:
                self.section, self.sections[state] = state, range(number, number + 1)
                return
        if level <= 2:
            self.section = EntryState.RETIRED if name in ("retired", "已退休") else None
            if self.section:
                self.sections[self.section] = range(number, number + 1)

    def _stray(self, number: int) -> None:
        if not any(problem.line == number for problem in self.problems[-1:]):
            message = "looks like an entry, but has no id such as [L1] or [O1]"
            self.problems.append(LedgerProblem(number + 1, message))
