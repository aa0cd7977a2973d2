"""Deciding where each inbox line goes. Nothing here writes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from muster.base import clock
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.text import one_line
from muster.model.client import Model, ModelFailed
from muster.vault.catalog import read_catalog
from muster.vault.dates import undated
from muster.vault.folder import Vault
from muster.vault.inbox import MAX_FACT, InboxLine
from muster.vault.note import NOW
from muster.vault.routing.journal import Filed, Waiting
from muster.vault.routing.owner import Owners
from muster.vault.routing.pending_notes import PendingNote
from muster.vault.routing.superseding import resembled
from muster.vault.search.ask import searching

MAX_OFFERED = 20


@dataclass(slots=True)
class RoutingPlan:
    changes: dict[str, Change] = field(default_factory=dict)
    facts: list[Filed] = field(default_factory=list)
    waiting: list[Waiting] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ModelRoute:
    """All that the model has a say in."""

    note: str | None
    replace: int | None = None


def plan(
    vault: Vault, lines: Sequence[InboxLine], waits: Mapping[str, Waiting], model: Model | None
) -> RoutingPlan:
    planner, made = _Planner(vault, Owners(read_catalog(vault)), model), RoutingPlan()
    for source, line in {line.source: line for line in lines}.items():
        try:
            held = source in waits and waits[source].held
            outcome = waits[source] if held else planner.place(line)
        except MusterError as error:
            outcome = Waiting(source, error.message)
            made.failures += [error.message] if isinstance(error, ModelFailed) else []
        if isinstance(outcome, Filed):
            made.facts.append(outcome)
        else:
            made.waiting.append(outcome)
    for file, draft in planner.drafts.items():
        try:
            made.changes |= draft.changes()
        except MusterError as error:
            made.waiting += [Waiting(f.source, error.message) for f in made.facts if f.file == file]
            made.facts = [fact for fact in made.facts if fact.file != file]
    return made


@dataclass(slots=True)
class _Planner:
    vault: Vault
    owners: Owners
    model: Model | None
    drafts: dict[str, PendingNote] = field(default_factory=dict)

    def place(self, line: InboxLine) -> Filed | Waiting:
        if len(line.fact) > MAX_FACT:
            return Waiting(line.source, f"It is over {MAX_FACT:,} characters: make it a note.")
        return self._by_model(line, self.model) if self.model else self._by_code(line)

    def _by_code(self, line: InboxLine) -> Filed | Waiting:
        ownership = self.owners.of(line)
        if ownership.owner is None:
            rivals = ", ".join(ownership.claimants[:3])
            reason = (
                f"More than one note could own it: {rivals}." if rivals else "It names no note."
            )
            return Waiting(line.source, reason)
        draft = self._draft(ownership.owner)
        if old := resembled(draft.note, line.fact):
            nth = draft.note.section_lines(NOW).index(old) + 1
            place = f"Now line {nth} of {ownership.owner}"
            return Waiting(line.source, f"It may replace {place}: {one_line(undated(old.text))}")
        return draft.log(line)

    def _by_model(self, line: InboxLine, model: Model) -> Filed | Waiting:
        if not (offered := self._offered(line)):
            return Waiting(line.source, "It names no note.")

        def check(choice: ModelRoute) -> None:
            if choice.note is None:
                return
            if choice.note not in offered:
                raise ValueError(f"{choice.note!r} is not one of the notes that it was offered")
            now = offered[choice.note].note.section_lines(NOW)
            if choice.replace is not None and not 1 <= choice.replace <= len(now):
                raise ValueError(f"{choice.note} has no Now line {choice.replace}")

        where = f" in project {line.project}" if line.project else ""
        choice = model.ask(
            Path(__file__).with_name("route-fact.md"),
            ModelRoute,
            check,
            notes="\n\n".join(map(_listing, offered.values())),
            fact=f"Captured on {line.day or clock.today()}{where}:\n{line.fact}",
        )
        if choice.note is None:
            return Waiting(line.source, f"{model.name} found no note that owns it.", held=True)
        draft = offered[choice.note]
        if choice.replace is None:
            return replace(draft.log(line), by=model.name)
        old = draft.note.section_lines(NOW)[choice.replace - 1]
        return replace(draft.replace(old.number, line), by=model.name)

    def _offered(self, line: InboxLine) -> dict[str, PendingNote]:
        with searching(self.vault) as searcher:
            likely = self.owners.suggestions(line, searcher)
        others = [entry.file for entry in self.owners.catalog.managed if entry.status != "done"]
        offered = {}
        for file in list(dict.fromkeys(likely + others))[:MAX_OFFERED]:
            with suppress(MusterError):  # lint reports a note that cannot be read
                offered[file] = self._draft(file)
        return offered

    def _draft(self, file: str) -> PendingNote:
        if file not in self.drafts:
            self.drafts[file] = PendingNote.open(self.vault, file)
        return self.drafts[file]


def _listing(draft: PendingNote) -> str:
    note = draft.note
    now = enumerate(note.section_lines(NOW)[: draft.vault.house.caps.now_lines], start=1)
    names = one_line(", ".join([note.title, *note.aliases]))
    lines = [f"  {number}. {one_line(line.text, 400)}" for number, line in now]
    return "\n".join([f"path: {note.file}", f"called: {names}", *lines])
