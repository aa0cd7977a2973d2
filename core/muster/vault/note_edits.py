"""Edits to a note. Each splices its own lines, and comes back as changes to apply."""

import re
from collections.abc import Sequence
from datetime import date

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.vault.dates import as_of_dates, redated, undated
from muster.vault.folder import Vault, history_file
from muster.vault.markdown import LineRole, bullet, without_bullet
from muster.vault.note import LOG, NOW, Note, NoteLine, NoteSection, read_note

_LIST_MARK = re.compile(r"[-*+] ")


def log_facts(note: Note, facts: Sequence[tuple[str, date]]) -> Change:
    """Add `- DAY: fact` lines at the end of `## Log`, which is made if the note has none."""
    lines, section = list(note.lines), note.section(LOG)
    entries = [f"{_list_mark(note, section)}{day}: {_single(fact)}" for fact, day in facts]
    if section is None:
        lines = extended(lines, [f"## {LOG}", *entries])
    else:
        at = _last_written(note, section)
        # A blank line keeps the text below from running on into the list.
        apart = at < len(lines) and lines[at][:1] in ("", "#")
        lines[at:at] = entries if apart else [*entries, ""]
    return _checked(note, lines, LOG, without_bullet(entries[-1]))


def replace_now_line(vault: Vault, note: Note, number: int, fact: str, day: date) -> list[Change]:
    """Put a fact, as of `day`, in place of a Now line. The old line goes to the history file."""
    if number not in [line.number for line in note.section_lines(NOW)]:
        raise MusterError(
            f"{note.file}:{number} is not a line of the Now block",
            hint="`muster now show NOTE` numbers them.",
        )
    lines, old = list(note.lines), note.lines[number - 1]
    text = _single(fact) if as_of_dates(fact) else redated(_single(fact), day)
    lines[number - 1] = bullet(old) + text
    changed = _checked(note, lines, NOW, without_bullet(lines[number - 1]))
    # History first: a crash between the two leaves the old line twice, rather than nowhere.
    return [to_history(vault, note, [old], f"Replaced on {day}"), changed]


def rewrite_now(vault: Vault, note: Note, text: str, today: date) -> list[Change]:
    """Make the Now block read as `text`. A line that is new or reworded is as of today."""
    old = now_text(note).split("\n")
    new = [_now_line(line, old, today) for line in text.strip("\n").split("\n") if line.strip()]
    if not new:
        raise MusterError("The Now block would be empty", hint="Write a line, or park the note.")
    if len(new) > vault.house.caps.now_lines:
        raise MusterError(
            f"That is {len(new)} lines, and a Now block holds {vault.house.caps.now_lines}",
            hint="Keep what is true today. Lines that you delete go to the history file.",
        )
    changed = _checked(note, with_now(note, new), NOW, without_bullet(new[-1]))
    staying = {undated(line) for line in new}
    gone = [line for line in old if line.strip() and undated(line) not in staying]
    return [to_history(vault, note, gone, f"Replaced on {today}"), changed] if gone else [changed]


def now_text(note: Note) -> str:
    """The Now block as it is written, without its heading."""
    section = note.section(NOW)
    return "\n".join(note.lines[slice(*span_of(note, section))]) if section else ""


def confirm_now(note: Note, today: date) -> Change:
    """Still true: every "as of" date becomes today. With none, the first line gets one."""
    section = note.section(NOW)
    if section is None or not section.lines:
        raise MusterError(f"{note.file} has no Now block to confirm", hint="Write one first.")
    written = [NoteLine(section.heading.line, section.heading.text), *section.lines]
    lines = list(note.lines)
    for line in [line for line in written if as_of_dates(line.text)] or section.lines[:1]:
        lines[line.number - 1] = redated(lines[line.number - 1], today)
    return note.document.edited("\n".join(lines))


def set_status(note: Note, status: str) -> Change:
    if not note.block or note.properties.problem:
        raise MusterError(
            f"{note.file}:{note.properties.line}: the frontmatter cannot be edited safely: "
            f"{note.properties.problem or 'there is none'}",
            hint="Mend it in an editor first.",
        )
    lines = list(note.lines)
    found = [field for field in note.fields if field.name == "status"]
    if not found:
        lines.insert(len(note.block) - 1, f"status: {status}")
    else:
        # The value may stand on the next line, as the only item of a list.
        at = found[-1].line - 1 + (not found[-1].value and bool(note.status))
        key, colon, rest = lines[at].partition(":") if at < found[-1].line else ("", "", lines[at])
        old = note.field("status")
        lines[at] = key + colon + (rest.replace(old, status, 1) if old else f" {status}")
    return note.document.edited("\n".join(lines))


def to_history(vault: Vault, note: Note, old: list[str], heading: str) -> Change:
    """Add lines, verbatim, to the history file beside the note."""
    history = read_note(vault, history_file(note.file), missing_ok=True)
    lines = history.lines if history.document.text else [f"# {note.title}: history", ""]
    if history.headings and history.headings[-1].text == heading:
        lines = [*(lines if lines[-1] else lines[:-1]), *old, ""]
    else:
        lines = extended(lines, [f"## {heading}", *old])
    if not history.document.exists and b"\r\n" in (note.document.raw or b""):
        return Change(history.document.path, None, "\r\n".join(lines).encode())
    return history.document.edited("\n".join(lines))


def top_of_body(note: Note) -> int:
    """How many lines stand before the place of a new Now block: frontmatter and title."""
    first = note.headings[0] if note.headings else None
    if first is None or first.level > 1 or note.body(1, first.line):
        return len(note.block)
    return first.line + (not note.lines[first.line - 1].lstrip().startswith("#"))


def with_now(note: Note, new: list[str], heading: str = NOW) -> list[str]:
    """The note's lines, with these as its Now block."""
    lines = list(note.lines)
    if section := note.section(NOW):
        lines[slice(*span_of(note, section))] = new
        return lines
    # Under any opening paragraph, which would otherwise become part of the block.
    later = [one.line - 1 for one in note.headings if one.line > top_of_body(note)]
    at = min([*later, *(number - 1 for number in note.generated)], default=None)
    if at is None:
        return extended(lines, [f"## {heading}", *new])
    lines[at:at] = [f"## {heading}", *new, ""]
    return lines


def _now_line(line: str, old: list[str], today: date) -> str:
    if line in old or line.lstrip().startswith(("#", "<!--")):
        return line
    line = line.rstrip() if bullet(line) else f"- {line.strip()}"
    inherited = {was[d.start : d.end] for was in old for d in as_of_dates(was)}
    typed = [dated for dated in as_of_dates(line) if line[dated.start : dated.end] not in inherited]
    for dated in typed:
        if dated.problem:
            raise MusterError(dated.problem, hint="Write it as year-month-day, or leave it out.")
    return line if typed else redated(line, today)


def span_of(note: Note, section: NoteSection) -> tuple[int, int]:
    """The slice of `note.lines` that holds a section's text."""
    end = _last_written(note, section)
    written = (n for n in range(section.heading.line, end) if note.roles[n] is not LineRole.BLANK)
    return next(written, end), end


def _last_written(note: Note, section: NoteSection) -> int:
    top = section.heading.line + (not note.lines[section.heading.line - 1].lstrip().startswith("#"))
    written = (n for n in range(section.end, top, -1) if note.roles[n - 1] is not LineRole.BLANK)
    return next(written, top)


def _list_mark(note: Note, section: NoteSection | None) -> str:
    first = note.lines[section.lines[0].number - 1] if section and section.lines else ""
    return first[:2] if _LIST_MARK.match(first) else "- "


def extended(lines: list[str], added: list[str]) -> list[str]:
    """A new section at the end, after one blank line."""
    kept = lines if lines[-1] else lines[:-1]
    return [*kept, *([""] if kept and kept[-1].strip() else []), *added, ""]


def _single(fact: str) -> str:
    return " ".join(part.strip() for part in fact.strip().splitlines())


def _checked(note: Note, lines: list[str], name: str, added: str) -> Change:
    """The change, unless the new text would be swallowed by something left open above it."""
    change = note.document.edited("\n".join(lines))
    after = note.after(change)
    landed = [line for line in after.section_lines(name) if line.text == added]
    if not landed or after.roles[landed[-1].number - 1] is not LineRole.PROSE:
        raise MusterError(
            f"{note.file}: the new line would not be read as part of ## {name}",
            hint="Close the code fence or comment above it, or leave headings out of the text.",
        )
    return change
