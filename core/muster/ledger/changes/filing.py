"""Where a proposal goes: into which ledger, and beside which entries."""

from collections.abc import Sequence
from itertools import combinations

from muster.base.home import Home
from muster.ledger import ledger_places
from muster.ledger.changes import lifecycle
from muster.ledger.changes.ledger_plan import LedgerPlan
from muster.ledger.changes.proposals import ClauseProposal
from muster.ledger.current import Ledger, Listed, open_ledger, open_ledgers
from muster.ledger.entry import Lesson
from muster.ledger.file.parsing import read_ledger_file
from muster.ledger.ledger_id import LedgerId, LedgerScope
from muster.ledger.matching.similar import CLOSE, similar

OFFERED = 3


def ledgers_for(home: Home, proposal: ClauseProposal) -> list[Ledger]:
    """The ledgers that it could be merged into."""
    ledger_id = _own_ledger(home, proposal)
    return open_ledgers(
        home, [ledger_id] if proposal.named else ledger_places.beside(home, ledger_id)
    )


def closest(ledgers: Sequence[Ledger], lesson: Lesson) -> list[tuple[Listed, float]]:
    listed = {id(one.entry): one for ledger in ledgers for one in ledger.listed}
    ranked = similar(lesson, [one.entry for one in listed.values()])
    return [(listed[id(likeness.entry)], likeness.score) for likeness in ranked]


def close_entries(ledgers: Sequence[Ledger], lesson: Lesson) -> list[tuple[Listed, float]]:
    """Those close enough to offer for a merge."""
    return [pair for pair in closest(ledgers, lesson)[:OFFERED] if pair[1] >= CLOSE]


def closest_two(ledger: Ledger) -> tuple[Listed, Listed]:
    """The clauses to merge when a full ledger needs room."""

    def likeness(pair: tuple[Listed, Listed]) -> float:
        return sum(one.score for one in similar(pair[0].entry.lesson, [pair[1].entry]))

    return max(combinations(ledger.clauses[: 2 * lifecycle.MAX_CLAUSES], 2), key=likeness)


def undecided_places(home: Home, proposal: ClauseProposal) -> list[LedgerId]:
    """The places open to a project's first write; none once that is settled."""
    ledger_id = _own_ledger(home, proposal)
    settled = proposal.named or ledger_places.place_of(home, ledger_id.project)
    if settled or ledger_id.scope is not LedgerScope.REPOSITORY:
        return []
    private = ledger_places.private_ledger(home, ledger_id.project)
    return [private] if read_ledger_file(ledger_id.path).unrelated else [ledger_id, private]


def keep_apart(home: Home, proposal: ClauseProposal, chosen: LedgerId | None = None) -> LedgerPlan:
    """A new entry. `chosen` is the answer to `undecided_places`, and is remembered with it."""
    ledger_id = chosen or _own_ledger(home, proposal)
    if (
        not proposal.named
        and ledger_places.place_of(home, ledger_id.project) is LedgerScope.PRIVATE
    ):
        ledger_id = ledger_places.private_ledger(home, ledger_id.project)
    plan = lifecycle.add(home, open_ledger(home, ledger_id), proposal)
    return plan.also(ledger_places.place_answer(chosen)) if chosen else plan


def _own_ledger(home: Home, proposal: ClauseProposal) -> LedgerId:
    """The worktree that it was proposed in may be gone by now."""
    ledger_id = proposal.ledger_id
    if proposal.named or ledger_id.scope is not LedgerScope.REPOSITORY:
        return ledger_id
    return ledger_places.project_ledger(home, ledger_id.project, str(ledger_id.path.parent))
