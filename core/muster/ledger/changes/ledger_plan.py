"""A write to a ledger, worked out in full so that it can be shown before it is made."""

from dataclasses import dataclass, replace

from muster.base import clock
from muster.base.change import Change
from muster.base.document import diff_of
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.decisions.record import Answer, decide
from muster.ledger.confirmations import Confirmed, Sighting, confirmed
from muster.ledger.current import Ledger
from muster.ledger.entry import Cues, EntryState, LedgerEntry
from muster.ledger.file.writing import entry_lines
from muster.ledger.ledger_id import LedgerScope

MAX_ALWAYS = 3


@dataclass(frozen=True, slots=True)
class LedgerPlan:
    question: str
    summary: str
    change: Change
    records: tuple[Confirmed, ...]
    """What the person confirms by it. The first is the entry that it is about."""
    entry: LedgerEntry | None = None
    answers: tuple[Answer, ...] = ()

    @property
    def unseen(self) -> list[str]:
        """The whole entry, when the diff leaves out words that are being confirmed."""
        if self.entry is None or self.entry.state is EntryState.RETIRED:
            return []
        shown = "\n".join(line for line in diff_of(self.change) if not line.startswith("-"))
        whole = all(text in shown for text in self.entry.lesson.fields.values())
        return [] if whole else entry_lines(self.entry)

    @property
    def effect(self) -> str:
        state = self.records[0].state if self.records else None
        if state is EntryState.OBSERVATION:
            return "A second session makes it a clause."
        return "Hooks carry it where it fits." if state is EntryState.CLAUSE else ""

    def also(self, *answers: Answer) -> "LedgerPlan":
        return replace(self, answers=self.answers + answers)

    def apply(self, home: Home) -> None:
        """Refused if the file has changed since the plan was made."""
        private_folder(home.data)
        answers = (*self.answers, *(record.answer() for record in self.records))
        decide(home, self.summary, *answers, changes=[self.change])


def confirming(
    ledger: Ledger,
    entry: LedgerEntry,
    *earlier: Confirmed | None,
    cues: Cues | None = None,
    sightings: tuple[Sighting, ...] = (),
) -> Confirmed:
    """The record of an entry as it will stand, with what its earlier records had gathered."""
    records = [record for record in earlier if record]
    gathered = Cues()
    for record in records:
        gathered |= record.cues
    since = min((r.since for r in records if r.state is entry.state), default=clock.now())
    seen = tuple(dict.fromkeys([*(one for r in records for one in r.sightings), *sightings]))
    return Confirmed(ledger.id, entry.id, entry.state, entry.lesson, since, cues or gathered, seen)


def ended(*records: Confirmed | None) -> tuple[Confirmed, ...]:
    """The records of entries that left the file, so that they are carried no more."""
    return tuple(
        replace(record, state=EntryState.RETIRED, since=clock.now(), sightings=())
        for record in records
        if record
    )


def check_always(home: Home, plan: LedgerPlan) -> LedgerPlan:
    record = plan.records[0]
    if not record.cues.always:
        return plan
    if record.ledger_id.scope is LedgerScope.EVERYWHERE:
        raise MusterError(
            "Only a project's own clause can be carried always",
            hint="What holds for every task everywhere belongs in the agent's instruction file.",
        )
    touched = {one.ref for one in plan.records}
    others = [
        one.label
        for one in confirmed(home).values()
        if one.cues.always and one.state is not EntryState.RETIRED and one.ref not in touched
        if one.ledger_id.project == record.ledger_id.project
    ]
    if len(others) >= MAX_ALWAYS:
        raise MusterError(
            f"{', '.join(others)} are already carried always, and a project may have {MAX_ALWAYS}",
            hint="Unmark one of them first, or give this clause cues.",
        )
    return plan
