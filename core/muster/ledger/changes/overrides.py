"""Waving a clause off. Twice marks it stale, and the person keeps it or retires it."""

from collections import Counter
from dataclasses import replace
from datetime import datetime

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.decisions.record import Answer, answers, decide
from muster.ledger.changes.ledger_plan import LedgerPlan
from muster.ledger.current import Listed
from muster.ledger.entry import EntryState
from muster.ledger.file.writing import edit

STALE_AFTER = 2
_KIND, _OVERRIDDEN, _KEPT = "clause-standing", "overridden", "kept"


def override(home: Home, one: Listed) -> int:
    """Count an override, and return how many there are since the clause was last kept.

    It passes no stop: the mark changes nothing that an agent is told.
    """
    if one.entry.state is not EntryState.CLAUSE:
        raise MusterError(f"{one.label} is not a clause in use, so it is never carried")
    times = overrides(home)[one.ref] + 1
    stale = replace(one.entry, stale=True)
    changes = [edit(one.ledger.file, put=[stale])] if times >= STALE_AFTER else []
    answer = Answer(_KIND, one.ref, _OVERRIDDEN)
    decide(home, f"Overrode {one.label}", answer, changes=changes)
    return times


def keep(one: Listed) -> LedgerPlan:
    """The clause stands: its stale mark goes, and what counts against it starts afresh."""
    change = edit(one.ledger.file, put=[replace(one.entry, stale=False)])
    plan = LedgerPlan(f"Keep {one.label}?", f"Kept {one.label}", change, ())
    return plan.also(Answer(_KIND, one.ref, _KEPT))


def overrides(home: Home) -> Counter[str]:
    """By ref, since each clause was last kept."""
    times: Counter[str] = Counter()
    for answer in answers(home, _KIND):
        times[answer.item] = 0 if answer.answer == _KEPT else times[answer.item] + 1
    return times


def last_kept(home: Home) -> dict[str, datetime]:
    return {answer.item: answer.at for answer in answers(home, _KIND) if answer.answer == _KEPT}
