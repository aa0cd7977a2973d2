"""Edits to notes, gathered in memory so that each file is written once."""

from dataclasses import dataclass, field

from muster.base import clock
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.vault.folder import Vault, history_file
from muster.vault.inbox import InboxLine
from muster.vault.inbox_layout import indented
from muster.vault.markdown import bullet, without_bullet
from muster.vault.note import LOG, Note, read_note
from muster.vault.note_edits import log_facts, replace_now_line, to_history
from muster.vault.routing.journal import Filed


@dataclass(slots=True)
class PendingNote:
    """One note, and the facts that are on their way into it."""

    vault: Vault
    saved: Note
    note: Note
    """With its Now lines replaced so far."""
    entries: list[InboxLine] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)

    @classmethod
    def open(cls, vault: Vault, file: str) -> "PendingNote":
        note = read_note(vault, file)
        return cls(vault, note, note)

    def log(self, line: InboxLine) -> Filed:
        if not self._has_logged(line):
            self.entries.append(line)
        return Filed(line.source, self.note.file, _entry(line)[0])

    def _has_logged(self, line: InboxLine) -> bool:
        wanted = _entry(line)
        logged = [old.text for old in self.note.section_lines(LOG)]
        starts = (at for at, text in enumerate(logged) if text == wanted[0])
        return wanted in map(_entry, self.entries) or any(
            logged[at : at + len(wanted)] == wanted for at in starts
        )

    def replace(self, number: int, line: InboxLine) -> Filed:
        """Put the fact in place of the Now line with this line number."""
        fact, day = " ".join(line.fact.split()), line.day or clock.today()
        _, change = replace_now_line(self.vault, self.note, number, fact, day)
        old = self.note.lines[number - 1]
        self.note = self.note.after(change)
        if (new := self.note.lines[number - 1]) != old:
            self.superseded.append(old)
        return Filed(line.source, self.note.file, without_bullet(new), without_bullet(old))

    def changes(self) -> dict[str, Change]:
        """By file, history first: a crash between the two leaves a line twice, not nowhere."""
        note, changes = self.note, {}
        if self.superseded:
            heading = f"Replaced on {clock.today()}"
            history = to_history(self.vault, note, self.superseded, heading)
            changes[history_file(note.file)] = history
        after = _logged(note, self.entries).after if self.entries else note.document.raw
        if change := Change(note.document.path, self.saved.document.raw, after):
            changes[note.file] = change
        return changes


def _logged(note: Note, entries: list[InboxLine]) -> Change:
    """Each item whole: with its box, and the list or code under it."""
    opened = note.after(log_facts(note, [(_head(x), x.day or clock.today()) for x in entries]))
    lines = list(opened.lines)
    for entry, (number, text) in zip(entries[::-1], opened.section_lines(LOG)[::-1], strict=False):
        first = bullet(lines[number - 1]) + entry.box + text
        lines[number - 1 : number] = [first, *indented(entry.fact.split("\n")[1:])]
    change = note.document.edited("\n".join(lines))
    if len(note.after(change).headings) != len(opened.headings):
        raise MusterError(
            f"{note.file}: a heading inside the fact would not be read as part of ## {LOG}",
            hint="Edit the fact, or make it a note.",
        )
    return change


def _head(line: InboxLine) -> str:
    return line.fact.partition("\n")[0]


def _entry(line: InboxLine) -> list[str]:
    """Its lines as a note's Log gives them back."""
    below = filter(None, map(without_bullet, line.fact.split("\n")[1:]))
    return [f"{line.day or clock.today()}: {_head(line)}", *below]
