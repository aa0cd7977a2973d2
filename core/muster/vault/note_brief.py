"""What is worth remembering of a note, so that an unchanged one need not be read again."""

from dataclasses import dataclass
from datetime import date

import msgspec

from muster.vault.folder import is_history
from muster.vault.links import Link, anchors_of, links_of, wikilink
from muster.vault.note import DECISIONS, LOG, NOW, Note, NoteLine
from muster.vault.note_checks.finding import LintFinding
from muster.vault.note_checks.note_language import language_findings
from muster.vault.note_checks.shape import shape_findings
from muster.vault.now_block import date_problem, is_active, newer_facts, now_date
from muster.vault.own_status import OwnStatus, own_status
from muster.vault.repo_notes.lookup import Tie, tie
from muster.vault.settings import HouseRules


@dataclass(frozen=True, slots=True)
class Contents:
    """The bulky part, which only the linter needs."""

    links: list[Link]
    anchors: list[str]
    findings: list[LintFinding]
    decisions: list[NoteLine]


_CONTENTS = msgspec.msgpack.Decoder(Contents)


@dataclass(frozen=True, slots=True)
class NoteBrief:
    file: str
    stamp: str
    title: str
    aliases: list[str]
    memory_name: str
    """Claude Code links its memory notes by their `name` field."""
    type: str
    """Empty unless the note is managed."""
    status: str
    active: bool
    parent: Link | None
    repo: str
    summary: str
    """The first Now line; failing that, the description."""
    has_now: bool
    now_line: int
    """Where its status stands, or where a Now block would."""
    as_of: date | None
    date_problem: str
    moved: date | None
    """The latest date in Now, Decisions or Log."""
    newer_facts: int
    has_generated_block: bool
    own: OwnStatus | None
    """Its status in the person's own form, where there is no Now block to go by."""
    packed: bytes
    """Its `Contents`, unpacked only on demand."""

    @property
    def name(self) -> str:
        return self.file.rpartition("/")[2][:-3]

    @property
    def state(self) -> str:
        """Active, parked or done, however the note says it."""
        return self.own.state if self.own and self.own.state else self.status

    @property
    def tie(self) -> Tie | None:
        return tie(self.type, self.repo, self.name, self.title)

    @property
    def contents(self) -> Contents:
        return _CONTENTS.decode(self.packed)

    @property
    def links(self) -> list[Link]:
        return self.contents.links


def brief_of(note: Note, stamp: str, house: HouseRules) -> NoteBrief:
    now, as_of = (note.section(NOW), now_date(note)) if note.type else (None, None)
    dated = note.section_lines(DECISIONS) + note.section_lines(LOG) if note.type else ()
    parent = note.field("parent").removeprefix("[[").removesuffix("]]")
    own = None if now and now.lines else own_status(note)
    return NoteBrief(
        own=own,
        file=note.file,
        stamp=stamp,
        title=note.title,
        aliases=note.aliases,
        memory_name=note.field("name") if note.field("name") and note.is_agent_memory else "",
        type=note.type,
        status=note.status,
        active=own.state == "active" if own else is_active(note),
        parent=wikilink(parent) if parent else None,
        repo=note.field("repo"),
        summary=now.lines[0].text if now and now.lines else _own_summary(note, own),
        has_now=bool(now and now.lines),
        now_line=now.heading.line if now else _own_line(note, own),
        as_of=as_of,
        date_problem=date_problem(note) if now else "",
        moved=max(filter(None, [as_of, *(line.day for line in dated)]), default=None),
        newer_facts=len(newer_facts(note)) if note.type else 0,
        has_generated_block=bool(note.generated),
        packed=msgspec.msgpack.encode(_contents(note, house)),
    )


def _own_summary(note: Note, own: OwnStatus | None) -> str:
    return own.summary if own else note.field("description")


def _own_line(note: Note, own: OwnStatus | None) -> int:
    return own.line if own and (own.has_section or not note.type) else len(note.block) + 1


def _contents(note: Note, house: HouseRules) -> Contents:
    if is_history(note.file):  # kept verbatim, so there is nothing in it to mend
        return Contents(links_of(note), anchors_of(note), [], [])
    return Contents(
        links=links_of(note),
        anchors=anchors_of(note),
        findings=[*shape_findings(note, house.caps), *language_findings(note, house.language)],
        decisions=list(note.section_lines(DECISIONS)) if note.type else [],
    )
