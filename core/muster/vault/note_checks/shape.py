"""The rules that need only one note: its frontmatter, its Now block and its size."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from muster.base.text import one_line
from muster.base.typed_file import suggestion
from muster.vault.dates import as_of_dates, first_date, undated
from muster.vault.folder import is_template
from muster.vault.note import (
    DECISIONS,
    NEED_STATUS,
    NEVER_DRIFT,
    NOW,
    STATUSES,
    TYPES,
    Note,
    NoteLine,
    NoteSection,
)
from muster.vault.note_checks.finding import LintFinding
from muster.vault.now_block import is_active
from muster.vault.own_status import labelled_state, status_section
from muster.vault.settings import Caps
from muster.vault.status_words import meaning_of

_KEY = re.compile(r"[\w-]+:(?: |$)")
_VOLATILE = re.compile(
    r"(?i)\b(?:currently|at the moment|right now|so far|today|tomorrow|yesterday|waiting|blocked"
    r"|pending|in progress|(?:this|next|last) (?:week|month|sprint))\b"
)


def shape_findings(note: Note, caps: Caps) -> Iterator[LintFinding]:
    if note.document.garbled:
        yield _garbled(note)
    if is_template(note.file):
        return
    yield from _frontmatter(note)
    yield from _misplaced_frontmatter(note)
    if not note.type:
        yield from _nearly_managed(note)
        return
    # Other tools' notes say `type: project` too. Writing a Now block is what opts in.
    if now := note.section(NOW):
        yield from _fields(note)
        yield from _order(note, now)
        yield from _now_dates(note, now)
    elif note.status and not meaning_of(note.status):
        yield _wrong_field(note, "status", STATUSES)
    elif is_active(note):
        section = status_section(note)
        fix = "`muster now edit` writes one."
        if section and section.lines:
            fix = f"`muster now restructure` makes one of “{one_line(section.heading.text, 40)}”."
        message = "There is no Now block"
        yield LintFinding(note.file, len(note.block) + 1, "now-missing", message, fix)
    if now or note.status in STATUSES:
        yield from _caps(note, caps)
        yield from _undated_decisions(note)


def _garbled(note: Note) -> LintFinding:
    raw, line = note.document.raw or b"", 1
    try:
        raw.decode()
    except UnicodeDecodeError as error:
        line += raw.count(b"\n", 0, error.start)
    message = "Some bytes are not UTF-8, and were read as Windows-1252"
    return LintFinding(note.file, line, "encoding", message, "Save the file as UTF-8.")


def _frontmatter(note: Note) -> Iterator[LintFinding]:
    read = note.properties
    if read.templated:
        message = "A template placeholder in the frontmatter was never filled in"
        yield LintFinding(note.file, read.line, "placeholder", message, "Fill it in, or quote it.")
    # Agents write `description: a: b`, which is read here without YAML.
    elif read.problem and not (note.is_agent_memory and _is_description(note, read.line)):
        message = f"The frontmatter does not parse: {read.problem}"
        fix = "Write `key: value`, and quote a value that holds `: ` or starts with a symbol."
        yield LintFinding(note.file, read.line, "frontmatter", message, fix)


def _is_description(note: Note, line: int) -> bool:
    return any(one.line == line and one.name in ("name", "description") for one in note.fields)


def _misplaced_frontmatter(note: Note) -> Iterator[LintFinding]:
    rest = note.lines[len(note.block) : len(note.block) + 6]
    blank = next((n for n, line in enumerate(rest) if line.strip()), 0)
    if len(rest) > blank + 1 and rest[blank].rstrip() == "---" and _KEY.match(rest[blank + 1]):
        if note.block:
            message, fix = "A second frontmatter block is not read", "Merge it into the first."
        elif blank:
            message, fix = "The frontmatter is not on the first line", "Delete the lines above it."
        else:
            message, fix = "The frontmatter is never closed", "End it with a line of `---`."
        yield LintFinding(note.file, len(note.block) + blank + 1, "frontmatter", message, fix)


def _nearly_managed(note: Note) -> Iterator[LintFinding]:
    """A slip in `type` would otherwise drop a note from the indexes without a word."""
    named = note.field("type").lower()
    if named in TYPES or not (named or note.status) or not note.section(NOW):
        return
    if (note.status in STATUSES and not named) or get_close_matches(named, TYPES, cutoff=0.8):
        yield _wrong_field(note, "type", TYPES)


def _fields(note: Note) -> Iterator[LintFinding]:
    needs_one = note.type in NEED_STATUS and not labelled_state(note)
    if note.status not in STATUSES and (note.status or needs_one):
        yield _wrong_field(note, "status", STATUSES)
    for name in ("type", "status", "parent", "repo"):
        for again in [field for field in note.fields if field.name == name][1:]:
            message = f"{name} is set twice"
            yield LintFinding(note.file, again.line, "bad-field", message, "Keep one.")


def _wrong_field(note: Note, name: str, allowed: tuple[str, ...]) -> LintFinding:
    line = max((field.line for field in note.fields if field.name == name), default=1)
    if value := one_line(note.field(name), 40):
        fix = suggestion(value, list(allowed))
        return LintFinding(note.file, line, "bad-field", f"{name} cannot be “{value}”", fix)
    fix = f"Add `{name}:` with one of: {', '.join(allowed)}."
    return LintFinding(note.file, line, "missing-field", f"The note has no {name}", fix)


def _order(note: Note, now: NoteSection) -> Iterator[LintFinding]:
    standard = [NOW, NEVER_DRIFT, DECISIONS]
    present = [name for name in note.sections if name in standard]
    above = [heading for heading in note.headings if heading.line < now.heading.line]
    if above[1:] or (above and above[0].level > 1):
        message = "The note does not open with its Now block"
        yield LintFinding(note.file, now.heading.line, "now-order", message, "Move it to the top.")
    elif present != sorted(present, key=standard.index):
        line, message = note.sections[NEVER_DRIFT].heading.line, "Never drift follows Decisions"
        yield LintFinding(note.file, line, "now-order", message, "Swap them.")


def _now_dates(note: Note, now: NoteSection) -> Iterator[LintFinding]:
    heading = NoteLine(now.heading.line, now.heading.text)
    for line in (heading, *now.lines):
        dates = as_of_dates(line.text)
        for dated in dates:
            if dated.problem:
                fix = "Write it as year-month-day, or with the month's name and the year."
                yield LintFinding(note.file, line.number, "bad-date", dated.problem, fix)
        if not dates and not heading.as_of and (volatile := _VOLATILE.search(line.text)):
            message = f"“{volatile[0]}” will go out of date, and the line has no “as of”"
            yield LintFinding(note.file, line.number, "undated", message, "Add (as of YYYY-MM-DD).")


def _caps(note: Note, caps: Caps) -> Iterator[LintFinding]:
    for name, cap in ((NOW, caps.now_lines), (NEVER_DRIFT, caps.never_drift_lines)):
        if len(lines := note.section_lines(name)) > cap:
            message = f"{name} has {len(lines)} lines, and its cap is {cap}"
            fix = "Rewrite it rather than add to it. Move the rest under ## Log."
            yield LintFinding(note.file, lines[cap].number, "now-too-long", message, fix)
    for first in note.section_lines(NOW)[:1]:
        if (size := len(undated(first.text).split())) > caps.row_words:
            message = (
                f"The first Now line has {size} words, and an index row holds {caps.row_words}"
            )
            fix = "Say the state in one short line, and give the detail below it."
            yield LintFinding(note.file, first.number, "row-too-long", message, fix)
    if note.type == "task":
        body = note.body()
        size = sum(len(line.text.split()) for line in body)
        if size > caps.task_words or len(body) > caps.task_lines:
            message = f"The task has grown to {size:,} words on {len(body):,} lines"
            fix = "Make it a project, or move the background to a note of its own."
            yield LintFinding(note.file, len(note.block) + 1, "task-dossier", message, fix)


def _undated_decisions(note: Note) -> Iterator[LintFinding]:
    section = note.section(DECISIONS)
    if section is None:
        return
    # Under a dated subheading, the lines need no date of their own.
    dated_from = min(
        (h.line for h in note.headings if h.line > section.heading.line and first_date(h.text)),
        default=section.end,
    )
    for line in section.lines:
        if line.number <= dated_from and note.lines[line.number - 1][:2] in ("- ", "* ", "+ "):
            dated = first_date(line.text)
            if dated is None:
                message = f"The decision “{one_line(line.text, 50)}” has no date"
                fix = "Start with YYYY-MM-DD."
                yield LintFinding(note.file, line.number, "undated", message, fix)
            elif dated.problem:
                fix = "Write it as year-month-day."
                yield LintFinding(note.file, line.number, "undated", dated.problem, fix)
