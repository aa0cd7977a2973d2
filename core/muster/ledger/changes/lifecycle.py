"""A clause's life: written, seen again, merged, reworded, retired. Each step gives a plan."""

from dataclasses import replace

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.ledger.changes.ledger_plan import LedgerPlan, check_always, confirming, ended
from muster.ledger.changes.proposals import ClauseProposal
from muster.ledger.changes.wording import require_sound
from muster.ledger.current import Ledger, Listed
from muster.ledger.entry import Cues, EntryState, LedgerEntry, Lesson
from muster.ledger.file.writing import FIRST_SIGHT, check_writable, edit

MAX_CLAUSES = 15


class LedgerFull(MusterError):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(
            f"{ledger.id.path} holds {len(ledger.clauses)} clauses, and {MAX_CLAUSES} is the most",
            hint="First merge two (`muster ledger merge`) or retire one (`muster ledger retire`).",
        )
        self.ledger = ledger


def add(home: Home, ledger: Ledger, proposal: ClauseProposal) -> LedgerPlan:
    """A new entry, kept apart from the others."""
    require_sound(proposal.lesson, proposal.source)
    state = EntryState.CLAUSE if proposal.skips_observation else EntryState.OBSERVATION
    if state is EntryState.CLAUSE:
        _require_room(ledger)
    seen = max(len(proposal.sessions), 1)
    entry = LedgerEntry(
        ledger.next_id(state),
        state,
        proposal.lesson,
        seen=seen,
        severity="high" if proposal.severity else "",
        source=proposal.source,
        flags=(FIRST_SIGHT,) if proposal.severity and seen == 1 else (),
    )
    record = confirming(ledger, entry, cues=proposal.cues, sightings=proposal.sightings)
    what = f"{state} {record.label}"
    change = edit(ledger.file, put=[entry])
    plan = LedgerPlan(f"Add {what}?", f"Added {what}", change, (record,), entry)
    return check_always(home, plan.also(*proposal.closed("confirmed")))


def new_sightings(into: Listed, proposal: ClauseProposal) -> int:
    """How many sessions the proposal adds. Where neither is known, a new source stands for one."""
    if proposal.sessions and into.record and into.record.sessions:
        return len(proposal.sessions - into.record.sessions)
    return int(proposal.source not in into.entry.source.split("; "))


def merge(
    home: Home, into: Listed, proposal: ClauseProposal, lesson: Lesson | None = None
) -> LedgerPlan:
    """The same lesson, seen again. With `lesson`, the entry takes that more general wording."""
    _require_in_use(into)
    require_sound(lesson or proposal.lesson, proposal.source)
    old, again = into.entry, new_sightings(into, proposal)
    entry = replace(
        old,
        lesson=lesson or old.lesson,
        seen=old.seen + again,
        severity="high" if proposal.severity else old.severity,
        source=_sources(old.source, proposal.source),
    )
    if old.state is EntryState.OBSERVATION and (again or proposal.skips_observation):
        entry = _promoted(into.ledger, entry)
    cues = into.cues | proposal.cues
    plan = _rewritten(into, entry, "Merge into", "Merged into", cues=cues, proposal=proposal)
    return check_always(home, plan.also(*proposal.closed("confirmed")))


def promote(one: Listed) -> LedgerPlan:
    """Make an observation permanent on the person's word."""
    if one.entry.state is not EntryState.OBSERVATION:
        raise MusterError(f"{one.label} is not an observation")
    return _rewritten(one, _promoted(one.ledger, one.entry), "Promote", "Promoted")


def reword(home: Home, one: Listed, lesson: Lesson, cues: Cues) -> LedgerPlan:
    _require_in_use(one)
    if lesson != one.entry.lesson:
        require_sound(lesson)
    entry = replace(one.entry, lesson=lesson)
    return check_always(home, _rewritten(one, entry, "Change", "Changed", cues=cues))


def join(kept: Listed, other: Listed, lesson: Lesson) -> LedgerPlan:
    """Two entries of one ledger become one, which passes the gates again."""
    if kept.ledger.id != other.ledger.id or kept.entry.id == other.entry.id:
        raise MusterError(f"{kept.label} and {other.label} are not two entries of one ledger")
    _require_in_use(kept)
    _require_in_use(other)
    require_sound(lesson)
    if kept.entry.state is EntryState.OBSERVATION and other.entry.state is EntryState.CLAUSE:
        kept, other = other, kept
    severities = (kept.entry.severity, other.entry.severity)
    entry = replace(
        kept.entry,
        lesson=lesson,
        seen=kept.entry.seen + other.entry.seen,
        severity="high" if "high" in severities else severities[0] or severities[1],
        source=_sources(kept.entry.source, other.entry.source),
    )
    what = f"{other.label} into {kept.label}"
    change = edit(kept.ledger.file, put=[entry], remove=[other.entry.id])
    records = (confirming(kept.ledger, entry, kept.record, other.record), *ended(other.record))
    return LedgerPlan(f"Merge {what}?", f"Merged {what}", change, records, entry)


def retire(one: Listed) -> LedgerPlan:
    _require_in_use(one)
    entry = replace(one.entry, state=EntryState.RETIRED, stale=False)
    return _rewritten(one, entry, "Retire", "Retired")


def _rewritten(
    one: Listed,
    entry: LedgerEntry,
    verb: str,
    done: str,
    *,
    cues: Cues | None = None,
    proposal: ClauseProposal | None = None,
) -> LedgerPlan:
    sightings = proposal.sightings if proposal else ()
    record = confirming(one.ledger, entry, one.record, cues=cues, sightings=sightings)
    if entry.id == one.entry.id:
        change = edit(one.ledger.file, put=[entry])
        return LedgerPlan(f"{verb} {one.label}?", f"{done} {one.label}", change, (record,), entry)
    change = edit(one.ledger.file, put=[entry], remove=[one.entry.id])
    what = f"{one.label} to clause {record.label}"
    return LedgerPlan(
        f"Promote {what}?", f"Promoted {what}", change, (record, *ended(one.record)), entry
    )


def _promoted(ledger: Ledger, entry: LedgerEntry) -> LedgerEntry:
    _require_room(ledger)
    return replace(entry, id=ledger.next_id(EntryState.CLAUSE), state=EntryState.CLAUSE)


def _require_room(ledger: Ledger) -> None:
    check_writable(ledger.file)
    if len(ledger.clauses) >= MAX_CLAUSES:
        raise LedgerFull(ledger)


def _require_in_use(one: Listed) -> None:
    if one.entry.state is EntryState.RETIRED:
        raise MusterError(f"{one.label} is retired", hint="Propose it anew to bring it back.")


def _sources(*sources: str) -> str:
    return "; ".join(dict.fromkeys(part for one in sources for part in one.split("; ") if part))
