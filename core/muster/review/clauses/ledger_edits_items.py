"""Entries that arrived, changed or vanished without the person's confirmation."""

from functools import partial

from muster.base.home import Home
from muster.ledger.changes import adoption, lifecycle
from muster.ledger.current import Ledger, find, readable_books
from muster.ledger.entry import EntryState
from muster.review.clauses.to_confirm_stop import stop
from muster.review.clauses.views import diff_lines, project_of, where
from muster.review.item import Choice, Edit, Item, Kind, Line, Section, Step, Tone, Urgency, section


def items(home: Home) -> list[Item]:
    found = []
    for book in readable_books(home)[0]:
        if not any(problem.stops_writes for problem in book.atlas.problems):
            ids = [one.entry.id for one in book.listed if one.adoptable]
            found += [_item(home, book, entry_id) for entry_id in ids]
            found += [_item(home, book, record.id) for record in book.missing]
    return sorted(found, key=lambda item: item.urgency)


def _item(home: Home, book: Ledger, entry_id: str) -> Item:
    label, entry = book.ledger.label(entry_id), book.atlas.entry(entry_id)
    record = book.records.get(entry_id)
    what = "is gone from the file" if entry is None else "was edited" if record else "is new"
    stale = entry is not None and entry.stale
    current = entry or book.records[entry_id]
    yes = "Adopt" if entry else "Let it go"
    choices = [Choice("y", yes, partial(_adopt, home, book, entry_id), "Take the file's side.")]
    reachable = book.ledger.path.parent.is_dir()
    if record and reachable:
        restore = partial(_restore, home, book, entry_id)
        choices.append(Choice("n", "Restore", restore, "Write the confirmed text back."))
    if entry and entry.state is not EntryState.RETIRED:
        retire = partial(_retire, home, book, label)
        choices.append(Choice("x", "Retire", retire, "Retire it in the file, for everyone."))
    if book.atlas.document.exists:
        place = Edit(book.ledger.path, book.atlas.line(entry_id))
        choices.append(Choice("o", "Open", lambda: place, "Open the file."))
    carried = EntryState.CLAUSE in (current.state, record and record.state)
    urgency = Urgency.NORMAL if record or stale else Urgency.LOW
    return Item(
        book.ledger.ref(entry_id),
        f"{label} {what}{' and marked stale' if stale else ''}: {current.lesson.when}",
        f"Adopt {label} as the file has it?" if entry else f"Stop carrying {label}?",
        partial(_detail, home, book, entry_id),
        tuple(choices),
        urgency if carried and reachable else Urgency.NONE,
        project=project_of(book.ledger),
        can_wait=True,
    )


def _difference(book: Ledger, entry_id: str) -> Section:
    heading = "Against what you confirmed" if entry_id in book.records else "New in the file"
    return section(heading, *diff_lines(adoption.difference(book, entry_id)))


def _detail(home: Home, book: Ledger, entry_id: str) -> list[Section]:
    meanwhile = (
        "the text that you confirmed stands" if entry_id in book.records else "no hook carries it"
    )
    note = section("", Line(f"Until you decide, {meanwhile}.", Tone.QUIET))
    return [where(home, book.ledger), _difference(book, entry_id), note]


def _adopt(home: Home, book: Ledger, entry_id: str) -> Step:
    return stop(home, adoption.adopt(book, entry_id), _difference(book, entry_id))


def _restore(home: Home, book: Ledger, entry_id: str) -> Step:
    return stop(home, adoption.restore(book, entry_id))


def _retire(home: Home, book: Ledger, label: str) -> Step:
    return stop(home, lifecycle.retire(find([book], label)))


KIND = Kind(
    "ledger edits",
    ("ledger entry is unconfirmed", "ledger entries are unconfirmed"),
    "Adopt",
    items,
)
