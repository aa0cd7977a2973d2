"""A note as rows of the search index.

A row's id is its note, section and place in the section. A line's neighbours, its heading and its
note's title are therefore found by arithmetic, and no text has to be indexed twice.
"""

import re
from collections.abc import Iterator

from muster.base.words import fts_text
from muster.vault.files import MAX_LINES
from muster.vault.folder import INBOX
from muster.vault.inbox import inbox_of
from muster.vault.markdown import LineRole, without_bullet
from muster.vault.note import Note

PLACE_BITS = MAX_LINES.bit_length()
NOTE_SHIFT = 2 * PLACE_BITS

_Row = tuple[int, str, int, str]
"""Its place in the note, the text to index, the line number and the text to show."""

_NO_CONTENT = re.compile(r"(?i)(type|cssclass(es)?|permalink):|[\w -]+:[\s\[\]]*$")
_ADDRESS = re.compile(r"(?<=\])\([^()\s]{1,500}+\)|<a [^<>]{1,500}+>|</a>")


def heading_of(row: int) -> int:
    return row >> PLACE_BITS << PLACE_BITS


def title_of(row: int) -> int:
    return row >> NOTE_SHIFT << NOTE_SHIFT


def rows_of(note: Note) -> list[_Row]:
    """The title, frontmatter that says something, then each heading and line."""
    if note.file == INBOX:
        return list(_inbox_rows(note))
    opening = next((heading for heading in note.headings[:1] if heading.level == 1), None)
    properties = list(_property_rows(note))
    body = list(_body_rows(note, len(properties), opening.line if opening else 0))
    if opening:
        cited = opening.line, opening.text
    else:  # a note that is found by its file name is cited by its first line
        cited = next((row[2:] for row in body or properties), (1, note.title))
    names = " ; ".join(dict.fromkeys([note.name, note.title]))
    return [(0, _words(names), *cited), *properties, *body]


def _property_rows(note: Note) -> Iterator[_Row]:
    """An item of a list is indexed with the list's key, which is often what a question names."""
    place, key = 0, ""
    for number, line in enumerate(note.block[1:-1], start=2):
        text, is_item = without_bullet(line), line.lstrip().startswith("- ")
        if not is_item:
            key = f"{text} " if text.endswith(":") else ""
        if text and not _NO_CONTENT.match(said := key + text if is_item else text):
            place += 1
            yield place, _words(said), number, text


def _body_rows(note: Note, place: int, title_line: int) -> Iterator[_Row]:
    headings, generated = {heading.line: heading.text for heading in note.headings}, note.generated
    for number, (line, role) in enumerate(zip(note.lines, note.roles, strict=True), start=1):
        if not line or number in generated:
            continue
        if role is LineRole.PROSE or role is LineRole.CODE:
            text = without_bullet(line)
            if text and not (role is LineRole.CODE and text.startswith(("```", "~~~"))):
                place += 1
                yield place, _words(text), number, text
        elif role is LineRole.HEADING:
            place = heading_of(place) + (1 << PLACE_BITS)
            if number != title_line:
                yield place, _words(headings[number]), number, headings[number]


def _inbox_rows(note: Note) -> Iterator[_Row]:
    """Facts that arrived one after another are not each other's context; their project is."""
    for section, line in enumerate(inbox_of(note.document).lines, start=1):
        words = _words(f"{line.fact} ; {line.project}")
        yield (section << PLACE_BITS) + 1, words, line.number, line.fact


def _words(text: str) -> str:
    """Without anchors and the addresses of labelled links, which a reader never sees."""
    return fts_text(_ADDRESS.sub(" ", text) if "](" in text or "<a " in text else text)
