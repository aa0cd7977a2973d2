"""A status as people write one without Muster: a label, a section, a review date, a deadline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import NamedTuple

from muster.base.text import one_line
from muster.vault.dates import LooseDate, as_of_dates, loose_date
from muster.vault.folder import is_history, is_template
from muster.vault.markdown import Heading, LineRole
from muster.vault.note import NOW, Note, NoteLine, NoteSection
from muster.vault.status_words import meaning_of

_MOST = 200
"""Labels, status sections and deadlines that are read of one note."""

_LABELS = {
    "status": r"(?:(?:current|project|overall)[ _-])?status",
    "reviewed": r"(?:last[ _-]?)?(?:reviewed|verified)|last[ _-]?(?:checked|confirmed|review)",
    "updated": r"(?:last[ _-]?)?(?:updated|modified)|last[ _-]?update",
    "due": r"due(?:[ _-]?date)?|deadline|target[ _-]?date",
}
_LABEL = re.compile(
    r"(?im)^[^\w\n]{0,12}+_{0,2}+(?=[cdlmoprstuv])(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _LABELS.items())
    + r""")(?:[*_"' ]{0,4}+(?:::?|[|：–—]|- )[*_]{0,2}| on\b| (?=\d))[ \t]*+(?P<value>.*)"""
)
_SECTION = re.compile(
    r"(?i)[\W\d_]*+(?:(?:(?:current|project|overall|latest|implementation) ){0,2}status(?: update)?"
    r"|(?:current|active) (?:work )?(?:state|focus|work|sprint|phase|priorities)"
    r"|where (?:things|we) stands?)(?:[\W_]*+$|[*_ ]*+(?:[(:,–—]|- |as of\b|\d))"
)
_HINT = re.compile(
    r"status|review|verified|checked|confirmed|due|deadline|target|📅"
    r"|#[^\n#]{0,12}(?:now|current|active|where)"
)
_DUE = re.compile(r"(?i)(?:\b(?:due|deadline)\b(?! to (?:an?|the)\b)[^.;\d]{0,40}?|📅 ?|\bby )")
# A dated record or an archived note says what was true then, and is never out of date.
_DAY = r"\d{4}[-_]?\d\d[-_]?\d\d"
_RECORD = re.compile(
    rf"(?i)(?:^|/)(?:{_DAY}[^/]*$|[\W\d_]*(?:archived?s?|journals?)/)"
    rf"|(?:session|journal|hand-?off|meeting|retro|standup)s?[^/]{{0,20}}{_DAY}"
)
_REFERENCE = re.compile(r"(?i)reference|knowledge|^moc$|index|guide|glossary|concept|policy|^adr$")
_UNDER_WAY = re.compile(
    r"(?i)\b(?:tbd|todo|pending|in progress|ongoing|under ?way|(?<!n't )(?<!not )working on"
    r"|not yet|next steps?|a?waiting|blocked (?:on|by)|paused|currently|for now|deadline"
    r"|remaining|as of|(?:this|next) (?:week|month|sprint))\b"
)
# "Done, and shipped" gives a state. "Done: the parser" only lists what is.
_SHORT_OPENING = re.compile(r"[^:,(–—]{0,24}(?:$|[,(–—]|- )")
_BANK_FILES = ("activecontext", "progress")


class StatusLabel(NamedTuple):
    kind: str
    line: int
    column: int
    value: str


class Deadline(NamedTuple):
    line: int
    when: LooseDate
    text: str


@dataclass(frozen=True, slots=True)
class OwnStatus:
    state: str
    """Active, parked or done. Empty when the note has only a review date or a deadline."""
    has_section: bool
    line: int
    summary: str
    reviewed: LooseDate | None
    updated: date | None
    deadlines: list[Deadline]


def own_status(note: Note) -> OwnStatus | None:
    """None for a note that claims nothing about the present."""
    if is_history(note.file) or is_template(note.file) or _RECORD.search(note.file):
        return None
    loose_end = _loose_end(note)
    by_kind = note.name.lower() in _BANK_FILES or loose_end is not None
    if not (by_kind or _HINT.search(note.document.text.lower())):
        return None
    found, section = labels(note), status_section(note)
    word = next((label for label in found if label.kind == "status"), None)
    first = section.lines[0] if section and section.lines else None
    reviews = [loose_date(one.value) for one in found if one.kind in ("reviewed", "status")]
    reviewed = _newest([*reviews, *_section_dates(note, section)])
    deadlines = list(islice(_deadlines(note, found, section), _MOST))
    state = _state(note, word, first, by_kind)
    if not (state or deadlines or (reviewed and any(one.kind == "reviewed" for one in found))):
        return None
    updated = _newest([loose_date(one.value) for one in found if one.kind == "updated"])
    first_lines = [
        *([section.heading.line] if section else []),
        *(one.line for one in (word, *deadlines) if one),
        *([loose_end.number] if loose_end else []),
        *(one.line for one in found),
        len(note.block) + 1,
    ]
    return OwnStatus(
        state=state,
        has_section=first is not None and section != note.section(NOW),
        line=first_lines[0],
        summary=one_line(first.text if first else note.field("description") or _plain(word), 400),
        reviewed=reviewed,
        updated=updated.day if updated else None,
        deadlines=deadlines,
    )


def _state(note: Note, word: StatusLabel | None, first: NoteLine | None, by_kind: bool) -> str:
    """From its status label, or the first line of its status section, or the kind of note."""
    said = meaning_of(word.value) if word else ""
    if not said and first and _SHORT_OPENING.match(first.text):
        said = meaning_of(first.text)
    state = said or ("active" if first or by_kind or (word and _is_dated(word)) else "")
    # On a guide or a map, "active" means in force, and says nothing of work under way.
    in_force = state == "active" and not first and _REFERENCE.search(note.field("type"))
    return "" if in_force else state


def labels(note: Note) -> list[StatusLabel]:
    """Those about the whole note. Further down, a status or a deadline is one task's."""
    found, text, line, counted = [], note.document.text, 1, 0
    below = [h.line for h in note.headings if h.level > 1 and not _SECTION.match(h.text)]
    top = below[0] if below else len(note.block) + 30
    for match in islice(_LABEL.finditer(text), _MOST):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        kind, role = next(name for name in _LABELS if match[name]), note.roles[line - 1]
        label = StatusLabel(kind, line, match.start("value") - match.start(), match["value"])
        if role is LineRole.FRONTMATTER and not label.value:  # Obsidian saves a list of one
            item = re.match(r"\s*- +", note.lines[line])
            if item:
                label = StatusLabel(kind, line + 1, item.end(), note.lines[line][item.end() :])
        whole = line < top or kind in ("reviewed", "updated")
        written = role in (LineRole.FRONTMATTER, LineRole.PROSE) and line not in note.generated
        if whole and written and label.value:
            found.append(label)
    return found


def labelled_state(note: Note) -> str:
    """What a line such as `**Status:** On hold` means; empty without one."""
    return next((meaning_of(one.value) for one in labels(note) if one.kind == "status"), "")


def status_section(note: Note) -> NoteSection | None:
    """Under a heading such as "Current status". Of several that are dated, the newest."""
    if (now := note.section(NOW)) and now.lines:
        return now
    headings = [h for h in note.headings if h.level <= 3 and _SECTION.match(h.text)][:_MOST]
    highest = min((heading.level for heading in headings), default=0)
    sections = [_under(note, heading) for heading in headings if heading.level == highest]
    # Many of one name, deep in a note, are each about a part of it.
    if highest == 3 and len(sections) > 1 and not loose_date(headings[0].text):
        return None
    return max(sections, key=lambda one: _order(loose_date(one.heading.text)), default=None)


def _under(note: Note, heading: Heading) -> NoteSection:
    level = 6 if heading.level == 1 else heading.level
    ends = [h.line for h in note.headings if h.line > heading.line and h.level <= level]
    ends += [number for number in note.generated if number > heading.line]
    end = min(ends, default=len(note.lines) + 1) - 1
    return NoteSection(heading, end, tuple(note.body(heading.line + 1, end)))


def _loose_end(note: Note) -> NoteLine | None:
    """An agent files under `type: project` both what goes on and what is settled for good."""
    if not (any(line.strip() == "type: project" for line in note.block) and note.is_agent_memory):
        return None
    prose = (line for line in note.body() if note.roles[line.number - 1] is LineRole.PROSE)
    return next((line for line in prose if _UNDER_WAY.search(line.text)), None)


def _is_dated(label: StatusLabel) -> bool:
    return (found := loose_date(label.value)) is not None and found.start < 8


def _plain(label: StatusLabel | None) -> str:
    """What it says, if that is more than the status word."""
    return label.value.strip("\"'[]*| ") if label and len(label.value.split()) > 2 else ""


def _section_dates(note: Note, section: NoteSection | None) -> Iterator[LooseDate | None]:
    if section:
        yield loose_date(section.heading.text)
        for line in section.lines:
            yield from (loose_date(line.text[d.start : d.end]) for d in as_of_dates(line.text))


def _order(found: LooseDate | None) -> tuple[int, int, int]:
    return (found.year, found.month, found.number) if found else (-1, 0, 0)


def _newest(dates: list[LooseDate | None]) -> LooseDate | None:
    return max(dates, key=_order, default=None)


def _deadlines(
    note: Note, found: list[StatusLabel], section: NoteSection | None
) -> Iterator[Deadline]:
    for label in found:
        if label.kind == "due" and (when := loose_date(label.value)):
            yield Deadline(label.line, when, one_line(note.lines[label.line - 1], 200))
    boxes = note.body() if "[ ]" in note.document.text else []
    lines = [line for line in boxes if "[ ]" in note.lines[line.number - 1][:20]]
    for line in sorted({*lines, *(section.lines if section else ())}):
        if not _is_settled(note, line) and (when := _due_in(line.text)):
            yield Deadline(line.number, when, one_line(line.text, 200))


def _is_settled(note: Note, line: NoteLine) -> bool:
    settled = r"(?i)\[x\]|✅|~~|\b(?:done|completed|was|were|sent|submitted|delivered|met)\b"
    return re.search(settled, note.lines[line.number - 1]) is not None


def _due_in(text: str) -> LooseDate | None:
    for words in _DUE.finditer(text[:2_000]):
        rest = text[words.end() : words.end() + 60]
        near = 1 if words[0].lower() == "by " else 30
        when = loose_date(rest)
        if when and when.start <= near and not rest[: when.start].endswith(". "):
            return when
    return None
