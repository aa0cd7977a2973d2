"""Entries that arrived, changed or vanished without the person's confirmation."""

from functools import partial

from muster.base.home import Home
from muster.ledger import changing
from muster.ledger.entry import EntryState
from muster.ledger.reading import Ledger, find, readable_ledgers
from muster.review.clauses.to_confirm_stop import stop
from muster.review.clauses.views import diff_lines, project_of, where
from muster.review.item import Choice, Edit, Item, Kind, Line, Section, Step, Tone, Urgency, section


def items(home: Home) -> list[Item]:
    found = []
    for ledger in readable_ledgers(home)[0]:
        if not any(problem.stops_writes for problem in ledger.file.problems):
            ids = [one.entry.id for one in ledger.listed if one.adoptable]
            found += [_item(home, ledger, entry_id) for entry_id in ids]
            found += [_item(home, ledger, record.id) for record in ledger.missing]
    return sorted(found, key=lambda item: item.urgency)


def _item(home: Home, ledger: Ledger, entry_id: str) -> Item:
    label, entry = ledger.id.label(entry_id), ledger.file.entry(entry_id)
    record = ledger.records.get(entry_id)
    what = "is gone from the file" if entry is None else "was edited" if record else "is new"
    stale = entry is not None and entry.stale
    current = entry or ledger.records[entry_id]
    yes = "Adopt" if entry else "Let it go"
    choices = [Choice("y", yes, partial(_adopt, home, ledger, entry_id), "Take the file's side.")]
    reachable = ledger.id.path.parent.is_dir()
    if record and reachable:
        restore = partial(_restore, home, ledger, entry_id)
        choices.append(Choice("n", "Restore", restore, "Write the confirmed text back."))
    if entry and entry.state is not EntryState.RETIRED:
        retire = partial(_retire, home, ledger, label)
        choices.append(Choice("x", "Retire", retire, "Retire it in the file, for everyone."))
    if ledger.file.document.exists:
        place = Edit(ledger.id.path, ledger.file.line(entry_id))
        choices.append(Choice("o", "Open", lambda: place, "Open the file."))
    carried = EntryState.CLAUSE in (current.state, record and record.state)
    urgency = Urgency.NORMAL if record or stale else Urgency.LOW
    return Item(
        ledger.id.ref(entry_id),
        f"{label} {what}{' and marked stale' if stale else ''}: {current.lesson.when}",
        f"Adopt {label} as the file has it?" if entry else f"Stop carrying {label}?",
        partial(_detail, home, ledger, entry_id),
        tuple(choices),
        urgency if carried and reachable else Urgency.NONE,
        project=project_of(ledger.id),
        can_wait=True,
    )


def _difference(ledger: Ledger, entry_id: str) -> Section:
    heading = "Against what you confirmed" if entry_id in ledger.records else "New in the file"
    return section(heading, *diff_lines(changing.difference(ledger, entry_id)))


def _detail(home: Home, ledger: Ledger, entry_id: str) -> list[Section]:
    meanwhile = (
        "the text that you confirmed stands" if entry_id in ledger.records else "no hook carries it"
    )
    note = section("", Line(f"Until you decide, {meanwhile}.", Tone.QUIET))
    return [where(home, ledger.id), _difference(ledger, entry_id), note]


def _adopt(home: Home, ledger: Ledger, entry_id: str) -> Step:
    return stop(home, changing.adopt(ledger, entry_id), _difference(ledger, entry_id))


def _restore(home: Home, ledger: Ledger, entry_id: str) -> Step:
    return stop(home, changing.restore(ledger, entry_id))


def _retire(home: Home, ledger: Ledger, label: str) -> Step:
    return stop(home, changing.retire(find([ledger], label)))


KIND = Kind(
    "ledger edits",
    ("lesson was edited outside Muster", "lessons were edited outside Muster"),
    "Adopt",
    items,
)
