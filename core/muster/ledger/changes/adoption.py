"""Entries that came from a clone, a teammate or an agent: taken on, or put back as they were."""

from dataclasses import replace

from muster.base.errors import MusterError
from muster.ledger.changes.ledger_plan import LedgerPlan, confirming, ended
from muster.ledger.current import Ledger, Listed
from muster.ledger.entry import EntryState, LedgerEntry, Lesson
from muster.ledger.file.writing import check_writable, edit


def adopt(ledger: Ledger, entry_id: str) -> LedgerPlan:
    """Confirm an entry as the file has it, or its absence. The file does not change."""
    check_writable(ledger.file)
    label, record = ledger.id.label(entry_id), ledger.records.get(entry_id)
    entry, change = ledger.file.entry(entry_id), edit(ledger.file)
    if entry is None and record in ledger.missing:
        return LedgerPlan(f"Stop carrying {label}?", f"Let {label} go", change, ended(record))
    if entry is None or not Listed(ledger, entry, record).adoptable:
        why = "is already confirmed" if entry else "cannot be read"
        raise MusterError(f"{label} {why}", hint="`muster ledger list` shows each entry's state.")
    records = (confirming(ledger, entry, record),)
    return LedgerPlan(f"Adopt {label}?", f"Adopted {label}", change, records)


def restore(ledger: Ledger, entry_id: str) -> LedgerPlan:
    """Write the last confirmed text back into the file."""
    label, record = ledger.id.label(entry_id), ledger.records.get(entry_id)
    if record is None:
        raise MusterError(f"{label} was never confirmed here", hint="Adopt it, or retire it.")
    found = ledger.file.entry(entry_id)
    seen = max(len(record.sessions), 1)
    entry = found or LedgerEntry(entry_id, record.state, record.lesson, seen)
    entry = replace(entry, state=record.state, lesson=record.lesson)
    change = edit(ledger.file, put=[entry])
    return LedgerPlan(f"Restore {label}?", f"Restored {label}", change, (record,), entry)


def difference(ledger: Ledger, entry_id: str) -> list[str]:
    """Diff lines from the last confirmed text to the file's."""
    sides = (ledger.records.get(entry_id), ledger.file.entry(entry_id))
    old, new = (_shown(side.state, side.lesson) if side else {} for side in sides)
    lines = []
    for key in old or new:
        if old.get(key) == new.get(key):
            lines.append(f"  {old[key]}")
        else:
            lines += [f"{sign} {side[key]}" for sign, side in (("-", old), ("+", new)) if side]
    return lines


def _shown(state: EntryState, lesson: Lesson) -> dict[str, str]:
    fields = {"State": state.value, **lesson.fields}
    return {key: f"{key + ':':<8} {value}" for key, value in fields.items()}
