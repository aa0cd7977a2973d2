"""One line of an agent's memory beside the vault's, with keys to make them agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.ids import text_id
from muster.base.project import project_name
from muster.base.text import one_line
from muster.decisions.record import Answer, decide, latest
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Edit,
    Item,
    Line,
    Option,
    Pick,
    Section,
    Tone,
    Urgency,
    section,
)
from muster.review.notes.disagreement_dialogs import preview, way_options
from muster.triage.replacing import question_changes
from muster.vault.catalog import Catalog
from muster.vault.dates import undated
from muster.vault.folder import Vault
from muster.vault.note import NoteLine, read_note
from muster.vault.one_truth import (
    Disagreement,
    Overlap,
    Rewrite,
    clash,
    overlaps,
    removal,
    rewritten,
    whole_clash,
)
from muster.vault.stores import MemoryStore

KIND_OF_ANSWER = "overlap"


def overlap_items(catalog: Catalog, store: MemoryStore) -> list[Item]:
    answered = latest(catalog.vault.home, KIND_OF_ANSWER)
    root = store.vault.root.as_posix()
    found = (replace(one, file=f"{root}/{one.file}") for one in overlaps(catalog, store))
    pairs = {pair.id: pair for one in found for pair in [_TwoHomes(catalog.vault, store, one)]}
    # A line that was replaced and has come back is asked about again.
    kept = {name for name, answer in answered.items() if answer.answer == "kept"}
    return [pair.item() for name, pair in pairs.items() if name not in kept]


@dataclass(frozen=True)
class _TwoHomes:
    vault: Vault
    store: MemoryStore
    one: Overlap

    @property
    def id(self) -> str:
        """Kept both is kept until either line changes."""
        one = self.one
        return text_id(f"{one.file} {one.line.text} {undated(one.vault_line.text)}", 16)

    def item(self) -> Item:
        one = self.one
        choices = [
            Choice("y", "Keep both", self._keep, "Do not ask again while both lines stay."),
            Choice("n", "Drop", self._drop, "Move the memory's line to its history file."),
            Choice("o", "Open", lambda: Edit(Path(one.file), one.line.number)),
        ]
        if one.contradicts:
            choices.insert(
                0, Choice("r", "Replace", self._replace, "Make one agree with the other.")
            )
        return Item(
            self.id,
            f"{'Disagrees' if one.contradicts else 'Said twice'}: {one_line(one.line.text)}",
            "Which is true?" if one.contradicts else "The vault says this too. Keep both?",
            self._detail,
            tuple(choices),
            Urgency.HIGH if one.contradicts else Urgency.OPTIONAL,
            project=project_name(self.store.project) if self.store.project else "",
            can_wait=True,
        )

    def _detail(self) -> list[Section]:
        one, memory = self.one, self.vault.home.short(Path(self.one.file))
        tone = Tone.WARN if one.contradicts else Tone.PLAIN
        return [
            section(
                self.store.kind,
                Line(one.line.text, tone),
                Line(f"{memory}:{one.line.number}", Tone.QUIET),
            ),
            section(
                "The vault",
                Line(one.vault_line.text, tone),
                Line(f"{one.vault_file}:{one.vault_line.number}", Tone.QUIET),
            ),
        ]

    def _keep(self) -> Done:
        decide(self.vault.home, "Kept both lines", Answer(KIND_OF_ANSWER, self.id, "kept"))
        return Done("Kept both.")

    def _drop(self) -> Confirm:
        edit = removal(read_note(self.vault, self.one.file), self.one.line.number)
        if self.one.line.text not in edit.old[0]:
            raise MusterError(f"{self.one.file} has changed", hint="Look at it again.")
        shown = (preview(self.vault.home, edit),)
        return Confirm("Drop the memory's line?", shown, lambda: Done(self._apply([edit])), "Drop")

    def _replace(self) -> Pick:
        one = self.one
        memory = self._ways(one.file, one.line, one.vault_line)
        vault = self._ways(one.vault_file, one.vault_line, one.line)
        return Pick("Replace which line, and how?", (*memory, *vault))

    def _ways(self, file: str, old: NoteLine, true: NoteLine) -> list[Option]:
        note, fact = read_note(self.vault, file), undated(true.fact)
        if old not in note.body():
            raise MusterError(f"{file} has changed", hint="Look at it again.")
        how = clash(fact, old.text, about=note.title) or whole_clash(fact, old.text)
        one = Disagreement(note, old, how)
        return way_options(self.vault.home, one, fact, clock.today(), self._apply)

    def _apply(self, edits: Sequence[Rewrite]) -> str:
        changes = [x for pair in rewritten(self.vault, edits, clock.today()).values() for x in pair]
        changes += question_changes(self.vault, edits, self.one.line.fact)
        verb = "Replaced" if edits[0].new else "Dropped"
        summary = f"{verb} {Path(edits[0].file).name}:{edits[0].number}"
        answer = Answer(KIND_OF_ANSWER, self.id, verb.lower())
        decide(self.vault.home, summary, answer, changes=changes)
        return f"{summary}."
