"""A ledger's file as it stands, beside what the person confirmed of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from muster.base.change import FileMovedOn
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.ledger.confirmations import Confirmed, confirmed
from muster.ledger.entry import Clause, Cues, EntryState, LedgerEntry
from muster.ledger.file.parsing import LedgerFile, read_atlas
from muster.ledger.ledger_id import LedgerId
from muster.ledger.ledger_places import known_ledgers


@dataclass(frozen=True, slots=True)
class Ledger:
    ledger: LedgerId
    atlas: LedgerFile
    records: dict[str, Confirmed]
    """By entry id."""

    @property
    def listed(self) -> list["Listed"]:
        return [Listed(self, entry, self.records.get(entry.id)) for entry in self.atlas.entries]

    @property
    def clauses(self) -> list["Listed"]:
        return [one for one in self.listed if one.entry.state is EntryState.CLAUSE]

    @property
    def missing(self) -> list[Confirmed]:
        """Confirmed and in use, but gone from the file."""
        gone = [record for record in self.records.values() if record.id not in self.atlas.spans]
        return [record for record in gone if record.state is not EntryState.RETIRED]

    def next_id(self, state: EntryState) -> str:
        """An id is never used twice, even after its entry has left the file."""
        letter = "O" if state is EntryState.OBSERVATION else "L"
        taken = [int(used[1:]) for used in (*self.atlas.spans, *self.records) if used[0] == letter]
        return f"{letter}{max(taken, default=0) + 1}"


@dataclass(frozen=True, slots=True)
class Listed:
    book: Ledger
    entry: LedgerEntry
    record: Confirmed | None

    @property
    def ref(self) -> str:
        return self.book.ledger.ref(self.entry.id)

    @property
    def label(self) -> str:
        return self.book.ledger.label(self.entry.id)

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
        return Clause(self.ref, self.label, self.entry.lesson, self.cues, self.confirmed)

    def again(self, home: Home) -> "Listed":
        """Read afresh, since other entries may have changed while a dialog was open."""
        now = find([open_book(home, self.book.ledger)], self.entry.id)
        if now.entry != self.entry:
            raise FileMovedOn(self.book.ledger.path)
        return now


def open_books(home: Home, ledgers: Iterable[LedgerId]) -> list[Ledger]:
    records = confirmed(home).values()
    return [_book(ledger, records) for ledger in ledgers]


def open_book(home: Home, ledger: LedgerId) -> Ledger:
    return open_books(home, [ledger])[0]


def readable_books(home: Home) -> tuple[list[Ledger], dict[LedgerId, MusterError]]:
    """Every known ledger. One that cannot be read does not hide the others."""
    books, unreadable = [], {}
    records = confirmed(home).values()
    for ledger in known_ledgers(home, records):
        try:
            books.append(_book(ledger, records))
        except MusterError as error:
            unreadable[ledger] = error
    return books, unreadable


def _book(ledger: LedgerId, records: Iterable[Confirmed]) -> Ledger:
    return Ledger(ledger, read_atlas(ledger.path), {r.id: r for r in records if r.ledger == ledger})


def locate(books: Sequence[Ledger], label: str) -> tuple[Ledger, str]:
    """The book and id that `L3`, `private/L3` or `all/L3` names. A bare id takes the first."""
    scope, _, entry_id = label.strip().rpartition("/")
    entry_id = entry_id.strip("[]").upper()
    for book in books:
        known = entry_id in book.atlas.spans or any(r.id == entry_id for r in book.missing)
        if known and scope.lower() in ("", book.ledger.scope):
            return book, entry_id
    where = next((b.ledger.path for b in books if b.ledger.scope == scope), books[0].ledger.path)
    raise MusterError(f"{where}: no entry {label}", hint="`muster ledger list` shows the ids.")


def find(books: Sequence[Ledger], label: str) -> Listed:
    book, entry_id = locate(books, label)
    for one in book.listed:
        if one.entry.id == entry_id:
            return one
    raise MusterError(
        f"{book.ledger.path}:{book.atlas.line(entry_id)}: {entry_id} cannot be read",
        hint=f"Mend it there, or run: muster ledger restore {book.ledger.label(entry_id)}",
    )
