"""Turning a note with a status section, or a stack of them, into one with a Now block."""

import re
from dataclasses import dataclass
from datetime import date

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.vault.dates import as_of_dates, first_date, loose_date, redated
from muster.vault.folder import Vault
from muster.vault.markdown import LineRole, bullet, without_bullet
from muster.vault.note import DECISIONS, NEVER_DRIFT, NOW, STATUSES, TYPES, Note
from muster.vault.note_edits import extended, now_text, set_status, to_history, with_now
from muster.vault.own_status import labelled_state, status_section

_WORD = r"(?:(?:current|latest|previous|old) )?(?:status(?: update)?|update)"
_OPENS = re.compile(rf"(?i)[\W_]*+{_WORD}(?![a-z])[\W_]*+(?:(?:as of|on|for) )?(?=\w)")
_CLOSES = re.compile(rf"(?i)[\W_]*+{_WORD}[\W_]*+$")
_BARE_LINE = 7
"""The level of a block that starts with a bold or plain line rather than a heading."""


@dataclass(frozen=True, slots=True)
class _Block:
    first: int
    last: int
    day: date | None
    opening: str
    """Anything said on the first line, after the date."""


def restructure(vault: Vault, note: Note, today: date) -> list[Change]:
    """The newest block becomes Now, and every block moves, verbatim, to the history file."""
    from muster.vault.catalog import read_catalog  # the app starts without it

    catalog = read_catalog(vault)
    entry = catalog.entries.get(note.file)
    written = catalog.freshness(entry, today).day if entry and entry.own else None
    blocks = _blocks(note, today) or _undated_block(note, written)
    if not blocks:
        raise MusterError(
            f"{note.file} has no blocks that start like “## Status – 2026-10-03” or “## Status”",
            hint="To write a Now block by hand, run `muster now edit` on the note.",
        )
    if note.properties.problem:
        raise MusterError(
            f"{note.file}:{note.properties.line}: the frontmatter does not parse",
            hint="Mend it first: `muster lint` says how.",
        )
    moved = {number for block in blocks for number in range(block.first, block.last + 1)}
    old = [line for number, line in enumerate(note.lines, start=1) if number in moved]
    kept = [line for number, line in enumerate(note.lines, start=1) if number not in moved]
    draft = _drafted(note, kept if kept and not kept[-1] else [*kept, ""])
    if not draft.section_lines(NOW):
        newest = max(blocks, key=lambda block: (block.day or date.min, -block.first))
        now = _now_lines(note, newest)[: vault.house.caps.now_lines]
        draft = _drafted(note, with_now(draft, [*filter(None, now_text(draft).split("\n")), *now]))
    draft = _with_section(_with_section(draft, NEVER_DRIFT, NOW), DECISIONS, NEVER_DRIFT)
    old = "\n".join(old).rstrip("\n").split("\n")
    history = to_history(vault, note, old, f"Moved here on {today}")
    return [history, note.document.edited("\n".join(_managed(draft)))]


def _undated_block(note: Note, written: date | None) -> list[_Block]:
    section = status_section(note)
    if section is None or not section.lines or section == note.section(NOW):
        return []
    return [_Block(section.heading.line, section.end, written, "")]


def _blocks(note: Note, today: date) -> list[_Block]:
    headings = {heading.line: heading for heading in note.headings}
    starts = {}
    for number, (line, role) in enumerate(zip(note.lines, note.roles, strict=True), start=1):
        candidate = role is LineRole.HEADING or (role is LineRole.PROSE and not bullet(line))
        if candidate and number not in note.generated and (start := _start(note, number, today)):
            starts[number] = start
    levels = dict.fromkeys(starts, _BARE_LINE) | {n: h.level for n, h in headings.items()}
    levels |= dict.fromkeys(note.generated, 0)
    blocks, open_at = [], 0
    for number in [*sorted(levels), len(note.lines) + 1]:
        level = levels.get(number, 0)
        # Under a heading, "Update <date>: fixed" is a remark; the same alone on a line is a title.
        titled = number in headings or levels.get(open_at, level) == level
        is_start = number in starts and (titled or not starts[number][1])
        if open_at and (is_start or level <= levels[open_at]):
            blocks.append(_Block(open_at, number - 1, *starts[open_at]))
            open_at = 0
        open_at = number if is_start else open_at
    return blocks


def _start(note: Note, number: int, today: date) -> tuple[date, str] | None:
    """The day and the rest of the line, if a status block starts here."""
    line = note.lines[number - 1]
    dated, opens = first_date(line), _OPENS.match(line)
    if dated and (
        (opens and opens.end() == dated.start)
        or (not re.search(r"[^\W_]", line[: dated.start]) and _CLOSES.match(line, dated.end))
    ):
        if dated.day is None:
            raise MusterError(
                f"{note.file}:{number}: {dated.problem}", hint="Write it as year-month-day."
            )
        return dated.day, line[dated.end :].lstrip("*_)]:–—-. ").rstrip("*# ") if opens else ""
    if opens and not dated and (loose := loose_date(line)) and loose.start == opens.end():
        return loose.latest(today), line[loose.end :].lstrip("*_)]:–—-. ").rstrip("*# ")
    return None


def _now_lines(note: Note, block: _Block) -> list[str]:
    """One line for each item or paragraph, as of the block's own day."""
    said, runs_on = [block.opening] if block.opening else [], False
    for number in range(block.first + 1, block.last + 1):
        line, is_prose = note.lines[number - 1], note.roles[number - 1] is LineRole.PROSE
        is_prose = is_prose and not line.lstrip().startswith("|")
        if is_prose and runs_on and not bullet(line).strip():
            said[-1] += f" {line.strip()}"
        elif is_prose and without_bullet(line):
            box = re.search(r"\[.\] ", bullet(line))
            said.append((box[0] if box else "") + without_bullet(line))
        runs_on = is_prose and bool(said)
    day = block.day
    return [f"- {redated(text, day) if day and not as_of_dates(text) else text}" for text in said]


def _with_section(note: Note, name: str, after: str) -> Note:
    above = note.section(after)
    if note.section(name) or above is None:
        return note
    lines, rest = note.lines[: above.end], note.lines[above.end :]
    return _drafted(note, extended(lines, [f"## {name}"]) + rest)


def _managed(note: Note) -> list[str]:
    """Only a note with a type is managed, so an untyped one becomes an active project."""
    if note.is_agent_memory or note.field("type").lower() not in ("", *TYPES):
        return note.lines  # the type is another tool's, and the note is watched as it is
    state = labelled_state(note) or "active"
    if note.status and note.status not in STATUSES:
        note = note.after(set_status(note, state))
    names = {field.name for field in note.fields}
    wanted = {"type": "project", "status": state}
    added = [f"{name}: {value}" for name, value in wanted.items() if name not in names]
    if not note.block:
        return ["---", *added, "---", *note.lines]
    end = len(note.block) - 1
    return [*note.lines[:end], *added, *note.lines[end:]]


def _drafted(note: Note, lines: list[str]) -> Note:
    return Note(note.file, note.document._replace(text="\n".join(lines)))
