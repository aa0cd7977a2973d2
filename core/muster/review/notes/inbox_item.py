"""One inbox line in the review: why it waits, and the dialogs that file, replace or drop it."""

from collections.abc import Sequence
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
from muster.review.notes.disagreement_dialogs import (
    old_side,
    rewrite_option,
    shown_file,
    way_options,
)
from muster.triage.inbox_answers import drop_line, file_line, reword_line
from muster.triage.inboxes import stores_beside
from muster.triage.replacing import best_rewrites, replace_lines
from muster.vault.folder import Vault, fold
from muster.vault.inbox import PERSON, InboxLine
from muster.vault.inbox_routing import InboxStanding, standing_of
from muster.vault.note import NOW, Note
from muster.vault.one_truth import Disagreement, rewrites, whole_clash
from muster.vault.routing.journal import Waiting, line_id

MOST_FOUND = 30


def inbox_item(vault: Vault, line: InboxLine, waiting: Waiting | None) -> Item:
    reword = Form(
        "Reword the fact",
        (
            Field(
                "fact",
                "Fact",
                line.fact,
                "Name its note, or link to it, and the night files it.",
                multiline="\n" in line.fact,
            ),
        ),
        lambda values: Done(reword_line(vault, line.source, values["fact"]), ""),
    )
    disputed = waiting is not None and waiting.disagrees
    file = Choice(
        "y",
        "Keep both" if disputed else "File",
        lambda: _pick_note(vault, line),
        "Add it to a note's log.",
    )
    replace = Choice(
        "r", "Replace", lambda: _pick_line(vault, line), "Put it in place of an older line."
    )
    drop = Choice(
        "n", "Drop", lambda: Done(drop_line(vault, line.source), Mark.DROPPED), "File it nowhere."
    )
    edit = Choice("e", "Edit", lambda: reword, "Change its words.")
    return Item(
        line_id(line.source),
        one_line(line.fact),
        "Which is true?" if disputed else "Where does this fact belong?",
        lambda: _detail(vault, line, waiting),
        (replace, file, drop, edit) if disputed else (file, replace, drop, edit),
        Urgency.HIGH if disputed else Urgency.NORMAL if waiting else Urgency.NONE,
        project=line.project,
        can_wait=waiting is not None,
    )


def _standing(vault: Vault, line: InboxLine) -> InboxStanding:
    return standing_of(vault, line, stores_beside(vault))


def _detail(vault: Vault, line: InboxLine, waiting: Waiting | None) -> list[Section]:
    standing, home = _standing(vault, line), vault.home
    about = [
        "Captured" if line.by == PERSON else "Captured by an agent",
        clock.when(line.at) if line.at else "",
        f"in {line.project}" if line.project else "",
    ]
    marks = tuple(x.clash.new for x in standing.disagreements[:1] if x.clash.what != "whole")
    sections = [section(" ".join(filter(None, about)), Line(line.fact, marks=marks))]
    sections += (old_side(home, one) for one in standing.disagreements)
    if waiting and waiting.disagrees and standing.disagreements:
        return sections
    why = (
        Line(f"! {waiting.reason}", Tone.WARN)
        if waiting
        else "The night has not tried to file it yet."
    )
    suggested = [Line(shown_file(home, note.file), clip=True) for note in standing.suggested]
    suggested += [Line(f"A new note for {line.project}")] * standing.lacks_project_note
    return [
        *sections,
        section("Why it waits", why),
        section("Suggested notes", *suggested or [Line("None. File lets you type a name.")]),
    ]


def _pick_note(vault: Vault, line: InboxLine) -> Pick:
    standing = _standing(vault, line)

    def option(file: str, detail: tuple[Section, ...] = ()) -> Option:
        label = shown_file(vault.home, file)
        return Option(label, lambda: Done(file_line(vault, line.source, file)), detail)

    def fresh(name: str) -> Option:
        return Option(
            f"New note: {name}", lambda: Done(file_line(vault, line.source, name, new=True))
        )

    def find(typed: str) -> Sequence[Option]:
        wanted = fold(typed).split()
        fits = [f for f, names in standing.files.items() if all(w in fold(names) for w in wanted)]
        fits.sort(key=lambda file: (wanted[0] not in fold(file.rpartition("/")[2]), len(file)))
        return [*map(option, fits[:MOST_FOUND]), fresh(typed.strip())]

    disputed = [one.note for one in standing.disagreements if one.note.file in standing.files]
    notes = {note.file: note for note in [*disputed, *standing.suggested]}
    options = [option(file, _now_of(note)) for file, note in notes.items()]
    if standing.lacks_project_note:
        options.insert(len(options) if disputed or standing.claimed else 0, fresh(line.project))
    return Pick("File it in which note?", tuple(options), (section("The fact", line.fact),), find)


def _now_of(note: Note) -> tuple[Section, ...]:
    lines = [line.text for line in note.section_lines(NOW)]
    return (section(f"{note.title}: Now", *lines),) if lines else ()


def _pick_line(vault: Vault, line: InboxLine) -> Pick:
    standing, home, day = _standing(vault, line), vault.home, line.day or clock.today()
    apply = partial(replace_lines, vault, line.source)
    options = []
    if len(edits := best_rewrites(standing.disagreements, line)) > 1:
        options.append(rewrite_option(home, f"All {len(edits)} lines", edits, apply))
    likely = [*standing.disagreements, *standing.doubts]
    for one in likely:
        options += way_options(home, one, line.fact, day, apply)
    for note in standing.suggested:
        for old in (x for x in note.section_lines(NOW) if all(x != one.line for one in likely)):
            other = Disagreement(note, old, whole_clash(line.fact, old.text))
            if ways := rewrites(other, line.fact, day):
                options.append(rewrite_option(home, f"{note.title}: {old.text}", ways, apply))
    if not options:
        raise MusterError(
            "No line seems to be about the same thing", hint="Edit the fact, or file it."
        )
    return Pick("Replace which line, and how?", tuple(options))
