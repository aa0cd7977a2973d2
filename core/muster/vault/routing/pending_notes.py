"""Edits to notes, gathered in memory so that each file is written once."""

from dataclasses import dataclass, field
from datetime import date

from muster.base import clock
from muster.base.change import Change
from muster.base.document import Document
from muster.vault.folder import Vault, history_file
from muster.vault.inbox import InboxLine
from muster.vault.markdown import without_bullet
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
    logged: set[str]
    entries: list[tuple[str, date]] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)

    @classmethod
    def open(cls, vault: Vault, file: str) -> "PendingNote":
        note = read_note(vault, file)
        return cls(vault, note, note, {line.text for line in note.section_lines(LOG)})

    def log(self, line: InboxLine) -> Filed:
        fact, day = _dated(line)
        if (written := f"{day}: {fact}") not in self.logged:
            self.logged.add(written)
            self.entries.append((fact, day))
        return Filed(line.source, self.note.file, written)

    def replace(self, number: int, line: InboxLine) -> Filed:
        """Put the fact in place of the Now line with this line number."""
        _, change = replace_now_line(self.vault, self.note, number, *_dated(line))
        old = self.note.lines[number - 1]
        self.note = Note(self.note.file, Document.of(change.path, change.after))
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
        after = log_facts(note, self.entries).after if self.entries else note.document.raw
        if change := Change(note.document.path, self.saved.document.raw, after):
            changes[note.file] = change
        return changes


def _dated(line: InboxLine) -> tuple[str, date]:
    return " ".join(line.fact.split()), line.day or clock.today()
