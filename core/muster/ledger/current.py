"""A ledger's file as it stands, beside what the person confirmed of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from muster.base.change import FileMovedOn
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.ledger.confirmations import Confirmed, confirmed
from muster.ledger.entry import Clause, Cues, EntryState, LedgerEntry
from muster.ledger.file.parsing import LedgerFile, read_ledger_file
from muster.ledger.ledger_id import LedgerId
from muster.ledger.ledger_places import known_ledgers
from muster.ledger.matching.own_cues import own_cues


@dataclass(frozen=True, slots=True)
class Ledger:
    id: LedgerId
    file: LedgerFile
    records: dict[str, Confirmed]
    """By entry id."""

    @property
    def listed(self) -> list["Listed"]:
        return [Listed(self, entry, self.records.get(entry.id)) for entry in self.file.entries]

    @property
    def clauses(self) -> list["Listed"]:
        return [one for one in self.listed if one.entry.state is EntryState.CLAUSE]

    @property
    def missing(self) -> list[Confirmed]:
        """Confirmed and in use, but gone from the file."""
        gone = [record for record in self.records.values() if record.id not in self.file.spans]
        return [record for record in gone if record.state is not EntryState.RETIRED]

    def next_id(self, state: EntryState) -> str:
        """An id is never used twice, even after its entry has left the file."""
        letter = "O" if state is EntryState.OBSERVATION else "L"
        taken = [int(used[1:]) for used in (*self.file.spans, *self.records) if used[0] == letter]
        return f"{letter}{max(taken, default=0) + 1}"


@dataclass(frozen=True, slots=True)
class Listed:
    ledger: Ledger
    entry: LedgerEntry
    record: Confirmed | None

    @property
    def ref(self) -> str:
        return self.ledger.id.ref(self.entry.id)

    @property
    def label(self) -> str:
        return self.ledger.id.label(self.entry.id)

    @property
    def confirmed(self) -> bool:
        return self.record is not None and self.record.covers(self.entry)

    @property
    def adoptable(self) -> bool:
        """It differs from what was confirmed in a way that could reach an agent."""
        in_use = self.record is not None and self.record.state is not EntryState.RETIRED
        return not self.confirmed and (in_use or self.entry.state is not EntryState.RETIRED)

    @property
    def cues(self) -> Cues:
        return self.record.cues if self.record else Cues()

    @property
    def clause(self) -> Clause:
        """With the cues that its own words give."""
        cues = self.cues | own_cues(self.entry.lesson)
        return Clause(self.ref, self.label, self.entry.lesson, cues, self.confirmed)

    def again(self, home: Home) -> "Listed":
        """Read afresh, since other entries may have changed while a dialog was open."""
        now = find([open_ledger(home, self.ledger.id)], self.entry.id)
        if now.entry != self.entry:
            raise FileMovedOn(self.ledger.id.path)
        return now


def open_ledgers(home: Home, ledger_ids: Iterable[LedgerId]) -> list[Ledger]:
    records = confirmed(home).values()
    return [_opened(ledger_id, records) for ledger_id in ledger_ids]


def open_ledger(home: Home, ledger_id: LedgerId) -> Ledger:
    return open_ledgers(home, [ledger_id])[0]


def readable_ledgers(home: Home) -> tuple[list[Ledger], dict[LedgerId, MusterError]]:
    """Every known ledger. One that cannot be read does not hide the others."""
    ledgers, unreadable = [], {}
    records = confirmed(home).values()
    for ledger_id in known_ledgers(home, records):
        try:
            ledgers.append(_opened(ledger_id, records))
        except MusterError as error:
            unreadable[ledger_id] = error
    return ledgers, unreadable


def _opened(ledger_id: LedgerId, records: Iterable[Confirmed]) -> Ledger:
    return Ledger(
        ledger_id,
        read_ledger_file(ledger_id.path),
        {r.id: r for r in records if r.ledger_id == ledger_id},
    )


def locate(ledgers: Sequence[Ledger], label: str) -> tuple[Ledger, str]:
    """The ledger and id that `L3`, `private/L3` or `all/L3` names. A bare id takes the first."""
    scope, _, entry_id = label.strip().rpartition("/")
    entry_id = entry_id.strip("[]").upper()
    for ledger in ledgers:
        known = entry_id in ledger.file.spans or any(r.id == entry_id for r in ledger.missing)
        if known and scope.lower() in ("", ledger.id.scope):
            return ledger, entry_id
    where = next((b.id.path for b in ledgers if b.id.scope == scope), ledgers[0].id.path)
    raise MusterError(f"{where}: no entry {label}", hint="`muster ledger list` shows the ids.")


def find(ledgers: Sequence[Ledger], label: str) -> Listed:
    ledger, entry_id = locate(ledgers, label)
    for one in ledger.listed:
        if one.entry.id == entry_id:
            return one
    raise MusterError(
        f"{ledger.id.path}:{ledger.file.line(entry_id)}: {entry_id} cannot be read",
        hint=f"Mend it there, or run: muster ledger restore {ledger.id.label(entry_id)}",
    )
