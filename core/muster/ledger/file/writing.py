"""Writing Atlas.md: canonical entries, spliced in so that every other line keeps its bytes."""

import re
from collections.abc import Sequence

from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.ledger.entry import EntryState, LedgerEntry
from muster.ledger.file.parsing import HEADINGS, TITLE, LedgerFile, parse

FIRST_SIGHT = "confirmed on first occurrence"

_NEW_FILE = f"{TITLE}\n\n{HEADINGS[EntryState.CLAUSE]}\n\n{HEADINGS[EntryState.OBSERVATION]}\n"
_PLACEHOLDER = re.compile(r"[_*]*[(（][^()]{0,30}[)）][_*]*")


def entry_lines(entry: LedgerEntry) -> list[str]:
    marks = [
        f"seen {entry.seen}x",
        f"severity: {entry.severity}" if entry.severity else "",
        *entry.flags,
        "review: stale" if entry.stale else "",
        "RETIRED" if entry.state is EntryState.RETIRED else "",
    ]
    fields = [*entry.lesson.fields.items(), ("Source", entry.source), *entry.notes]
    return [
        f"- [{entry.id}] ({', '.join(filter(None, marks))})",
        *(f"  {key + ':':<8} {value}" for key, value in fields if value),
    ]


def edit(
    file: LedgerFile, *, put: Sequence[LedgerEntry] = (), remove: Sequence[str] = ()
) -> Change:
    """Add or rewrite entries, each in the section for its state, and take others out."""
    check_writable(file)
    document = file.document
    for entry_id in remove:
        document = _after(document, _without(parse(document), entry_id))
    for entry in put:
        now = parse(document)
        old = now.entry(entry.id)
        if entry.id in now.spans and (old is None or old.state is not entry.state):
            document = _after(document, _without(now, entry.id))
            now = parse(document)
        if old != entry:
            document = _after(document, _with(now, entry))
    return Change(document.path, file.document.raw, document.raw)


def check_writable(file: LedgerFile) -> None:
    path = file.document.path
    if path.is_symlink() and not path.exists():
        raise MusterError(f"{path} is a link to nothing", hint="Remove the link, or mend it.")
    hint = "Nothing is written to this ledger until that is mended."
    if file.unrelated:
        hint = "It was left as it is. To keep a ledger all the same: muster ledger place private"
    for problem in file.problems:
        if problem.stops_writes:
            raise MusterError(f"{path}:{problem.line}: {problem.message}", hint=hint)


def _after(document: Document, lines: list[str]) -> Document:
    # One splice at a time, so that lines between two edits are never taken for edited.
    return Document.of(document.path, document.edited("\n".join(lines)).after)


def _without(file: LedgerFile, entry_id: str) -> list[str]:
    lines, span = file.document.text.split("\n"), file.spans[entry_id]
    spaced = span.stop < len(lines) - 1 and not (lines[span.start - 1] or lines[span.stop])
    del lines[span.start : span.stop + spaced]
    return lines


def _with(file: LedgerFile, entry: LedgerEntry) -> list[str]:
    if not file.document.text.strip():
        file = parse(Document(file.document.path, None, _NEW_FILE))
    lines, new = file.document.text.split("\n"), entry_lines(entry)
    if span := file.spans.get(entry.id):
        lines[span.start : span.stop] = new
    elif section := file.sections.get(entry.state):
        at = section.stop
        if _PLACEHOLDER.fullmatch(lines[at - 1]):
            lines[at - 1 : at] = new
        else:
            lines[at:at] = ["", *new] if _airy(file, lines, section) else new
    else:
        _add_section(file, lines, entry.state, new)
    return lines


def _airy(file: LedgerFile, lines: list[str], section: range) -> bool:
    """Whether this section sets its entries apart with blank lines."""
    starts = [span.start for span in file.spans.values() if span.start in section]
    return not lines[starts[-1] - 1].strip() if starts else len(section) > 1


def _add_section(file: LedgerFile, lines: list[str], state: EntryState, new: list[str]) -> None:
    order = list(HEADINGS)
    later = [file.sections[s].start for s in order[order.index(state) :] if s in file.sections]
    if later:
        lines[min(later) : min(later)] = [HEADINGS[state], *new, ""]
        return
    end = len(lines) - (not lines[-1])
    lines[end:] = [*([""] if lines[end - 1].strip() else []), HEADINGS[state], *new, ""]
