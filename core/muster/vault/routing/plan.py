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
from muster.vault.dates import undated
from muster.vault.folder import Vault
from muster.vault.inbox import MAX_FACT, InboxLine
from muster.vault.meaning.comparing import clash
from muster.vault.note import LOG, NOW
from muster.vault.routing.journal import DISAGREES, MAY_REPLACE, Filed, Waiting
from muster.vault.routing.owner import Ownership
from muster.vault.routing.pending_notes import PendingNote
from muster.vault.routing.superseding import resembled
from muster.vault.routing.surroundings import Surroundings, surroundings
from muster.vault.stores import MemoryStore, as_store
from muster.vault.truth.disagreements import Disagreement, judged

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
    vault: Vault,
    lines: Sequence[InboxLine],
    waits: Mapping[str, Waiting],
    model: Model | None,
    others: Sequence[MemoryStore] = (),
) -> RoutingPlan:
    with surroundings(vault, others) as around:
        return _planned(_Planner(as_store(vault), around, model), lines, waits)


def _planned(
    planner: "_Planner", lines: Sequence[InboxLine], waits: Mapping[str, Waiting]
) -> RoutingPlan:
    made = RoutingPlan()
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
    store: MemoryStore
    around: Surroundings
    model: Model | None
    drafts: dict[str, PendingNote] = field(default_factory=dict)

    def place(self, line: InboxLine) -> Filed | Waiting:
        if line.has_secret:  # filing the masked line would lose what was typed
            return Waiting(line.source, "It holds a secret. Keep that elsewhere, then reword it.")
        if len(line.fact) > MAX_FACT:
            return Waiting(line.source, f"It is over {MAX_FACT:,} characters: make it a note.")
        if line.project and not self.store.admits(line.project):
            reason = (
                f"It is from {line.project}, and these notes are in another project's repository."
            )
            return Waiting(line.source, reason)
        ownership = self.around.ownership(line)
        if self.model:
            return self._by_model(line, ownership, self.model)
        return self._by_code(line, ownership)

    def _by_code(self, line: InboxLine, ownership: Ownership) -> Filed | Waiting:
        draft = self._draft(ownership.owner) if ownership.owner else None
        if draft and (old := resembled(draft.note, line.fact)):
            nth = draft.note.section_lines(NOW).index(old) + 1
            place = f"Now line {nth} of {ownership.owner}"
            return Waiting(line.source, f"{MAY_REPLACE} {place}: {one_line(undated(old.text))}")
        found = self.around.disagreements(line, ownership.owner, ownership.named)
        if waiting := self._disputed(line, draft, [one for one in found if one.clash.sure]):
            return waiting
        return draft.log(line) if draft else Waiting(line.source, self._unowned(line, ownership))

    def _unowned(self, line: InboxLine, ownership: Ownership) -> str:
        if len(ownership.claimants) > 1:
            return f"More than one note could own it: {', '.join(ownership.claimants[:3])}."
        if ownership.claimants:
            return f"{ownership.claimants[0]} may own it."
        if line.project:
            return f"It names no note, and {line.project} has none."
        return "It names no note, and none is clearly about the same thing."

    def _disputed(
        self, line: InboxLine, draft: PendingNote | None, found: list[Disagreement]
    ) -> Waiting | None:
        if found:
            places = ", ".join(one.place for one in found)
            reason = f"{DISAGREES} {places}: {one_line(undated(found[0].line.text))}"
            return Waiting(line.source, reason, held=not found[0].clash.sure)
        for earlier in draft.entries if draft else ():
            if (one := clash(line.fact, earlier.fact)) and one.sure:
                reason = f"{DISAGREES} a fact filed just before it: {one_line(earlier.fact)}"
                return Waiting(line.source, reason)
        return None

    def _by_model(self, line: InboxLine, ownership: Ownership, model: Model) -> Filed | Waiting:
        if not (offered := self._offered(ownership)):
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
        draft = offered[choice.note] if choice.note else None
        old = (
            draft.note.section_lines(NOW)[choice.replace - 1] if draft and choice.replace else None
        )
        found = self.around.disagreements(line, choice.note, ownership.named)
        if draft and old:  # that line is settled, and its own log only says how it came about
            own = [one for one in found if one.note.file == choice.note]
            settled = [one for one in own if one.line.number == old.number or one.section == LOG]
            found = [one for one in found if one not in settled]
        sure = [one for one in found if one.clash.sure]
        real = sure or (judged(model, line.fact, found) if found else [])
        if waiting := self._disputed(line, draft, real):
            return replace(waiting, held=True)
        if draft is None:
            return Waiting(line.source, f"{model.name} found no note that owns it.", held=True)
        return replace(draft.replace(old.number, line) if old else draft.log(line), by=model.name)

    def _offered(self, ownership: Ownership) -> dict[str, PendingNote]:
        # The model sends nothing into another store, which may lie in a repository.
        likely = [
            f for f in ownership.suggestions if f == ownership.owner or not Path(f).is_absolute()
        ]
        others = [
            entry.file for entry in self.around.owners.catalog.managed if entry.status != "done"
        ]
        offered = {}
        for file in list(dict.fromkeys(likely + others))[:MAX_OFFERED]:
            with suppress(MusterError):  # lint reports a note that cannot be read
                offered[file] = self._draft(file)
        return offered

    def _draft(self, file: str) -> PendingNote:
        if file not in self.drafts:
            self.drafts[file] = PendingNote.open(self.store.vault, file)
        return self.drafts[file]


def _listing(draft: PendingNote) -> str:
    note = draft.note
    now = enumerate(note.section_lines(NOW)[: draft.vault.house.caps.now_lines], start=1)
    names = one_line(", ".join([note.title, *note.aliases]))
    lines = [f"  {number}. {one_line(line.text, 400)}" for number, line in now]
    return "\n".join([f"path: {note.file}", f"called: {names}", *lines])
