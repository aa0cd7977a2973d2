"""One inbox line in the review: why it waits, and the dialogs that file, replace or drop it."""

from contextlib import suppress
from functools import partial

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.text import one_line
from muster.review.item import (
    Choice,
    Done,
    Field,
    Form,
    Item,
    Line,
    Option,
    Pick,
    Section,
    Tone,
    Urgency,
    section,
)
from muster.review.marks import Mark
from muster.triage.inbox_answers import drop_line, file_line, reword_line
from muster.vault.catalog import read_catalog
from muster.vault.folder import Vault, history_file
from muster.vault.inbox import PERSON, InboxLine
from muster.vault.inbox_routing import Owners, resembled
from muster.vault.note import NOW, Note, read_note
from muster.vault.routing.journal import Waiting, line_id
from muster.vault.search.ask import searching


def inbox_item(vault: Vault, line: InboxLine, waiting: Waiting | None) -> Item:
    reword = Form(
        "Reword the fact",
        (Field("fact", "Fact", line.fact, "Name its note, or link to it, and routing files it."),),
        lambda values: Done(reword_line(vault, line.source, values["fact"]), ""),
    )
    choices = (
        Choice("y", "File", lambda: _pick_note(vault, line), "Add it to a note's log."),
        Choice("r", "Replace", lambda: _pick_line(vault, line), "Put it in place of a Now line."),
        Choice(
            "n",
            "Drop",
            lambda: Done(drop_line(vault, line.source), Mark.DROPPED),
            "File it nowhere.",
        ),
        Choice("e", "Edit", lambda: reword, "Change its words."),
    )
    return Item(
        line_id(line.source),
        one_line(line.fact),
        "Where does this fact belong?",
        lambda: _detail(vault, line, waiting),
        choices,
        Urgency.NORMAL if waiting else Urgency.NONE,
        project=line.project,
        can_wait=waiting is not None,
    )


def _detail(vault: Vault, line: InboxLine, waiting: Waiting | None) -> list[Section]:
    about = [
        "Captured" if line.by == PERSON else "Captured by an agent",
        clock.when(line.at) if line.at else "",
        f"in {line.project}" if line.project else "",
    ]
    why = Line(f"! {waiting.reason}", Tone.WARN) if waiting else "Routing has not tried it yet."
    suggested: list[Line] = []
    old = None
    for note in _suggested(vault, line):
        suggested.append(Line(note.file, clip=True))
        # Further down, a Now line mostly resembles the fact by naming its owner.
        if not old and (old := resembled(note, line.fact)):
            suggested.append(Line(f"  may replace: {old.text}", Tone.WARN))
    return [
        section(" ".join(filter(None, about)), line.fact),
        section("Why it waits", why),
        section("Suggested notes", *suggested or [Line("None. File asks for a note's name.")]),
    ]


def _suggested(vault: Vault, line: InboxLine) -> list[Note]:
    with searching(vault) as searcher:
        files = Owners(read_catalog(vault), searcher).of(line).suggestions
    notes = []
    for file in files:
        with suppress(MusterError):
            notes.append(read_note(vault, file))
    return notes


def _file(vault: Vault, line: InboxLine, note: str, replacing: str | None = None) -> Done:
    return Done(file_line(vault, line.source, note, replacing))


def _pick_note(vault: Vault, line: InboxLine) -> Pick | Form:
    other = Form(
        "File it in which note?",
        (Field("note", "Note", hint="Its title, alias or path."),),
        lambda values: _file(vault, line, values["note"]),
    )
    options = [
        Option(note.file, partial(_file, vault, line, note.file), _now_of(note))
        for note in _suggested(vault, line)
    ]
    if not options:
        return other
    fact = section("The fact", line.fact)
    return Pick(other.title, (*options, Option("Another note…", lambda: other)), (fact,))


def _now_of(note: Note) -> tuple[Section, ...]:
    lines = [line.text for line in note.section_lines(NOW)]
    return (section(f"{note.title}: Now", *lines),) if lines else ()


def _pick_line(vault: Vault, line: InboxLine) -> Pick:
    ranked = []
    for note in _suggested(vault, line):
        likeliest = resembled(note, line.fact)
        for old in note.section_lines(NOW):
            preview = section(
                f"{note.file}:{old.number}",
                Line(f"- {old.text}", Tone.BAD),
                Line(f"+ {line.fact}", Tone.GOOD),
                Line(f"The old line moves to {history_file(note.file)}.", Tone.QUIET),
            )
            run = partial(_file, vault, line, note.file, old.text)
            ranked.append((old != likeliest, Option(f"{note.title}: {old.text}", run, (preview,))))
    if not ranked:
        raise MusterError(
            "No suggested note has a Now block", hint="Edit the fact to name its note, or file it."
        )
    ranked.sort(key=lambda pair: pair[0])
    return Pick("Which Now line does it replace?", tuple(option for _, option in ranked))
