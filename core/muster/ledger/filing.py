"""Where a proposal goes: into which ledger, and beside which entries."""

from collections.abc import Sequence

from muster.base.home import Home
from muster.ledger import life, places
from muster.ledger.atlas import read_atlas
from muster.ledger.book import Book, Listed, open_book, open_books
from muster.ledger.entry import Lesson
from muster.ledger.ledger import Ledger, Scope
from muster.ledger.plan import Plan
from muster.ledger.proposals import Proposal
from muster.ledger.similar import CLOSE, similar

OFFERED = 3


def books_for(home: Home, proposal: Proposal) -> list[Book]:
    """The ledgers that it could be merged into."""
    ledger = _own_ledger(home, proposal)
    return open_books(home, [ledger] if proposal.named else places.beside(home, ledger))


def closest(books: Sequence[Book], lesson: Lesson) -> list[tuple[Listed, float]]:
    listed = {id(one.entry): one for book in books for one in book.listed}
    ranked = similar(lesson, [one.entry for one in listed.values()])
    return [(listed[id(likeness.entry)], likeness.score) for likeness in ranked]


def close_entries(books: Sequence[Book], lesson: Lesson) -> list[tuple[Listed, float]]:
    """Those close enough to offer for a merge."""
    return [pair for pair in closest(books, lesson)[:OFFERED] if pair[1] >= CLOSE]


def undecided_places(home: Home, proposal: Proposal) -> list[Ledger]:
    """The places open to a project's first write; none once that is settled."""
    ledger = _own_ledger(home, proposal)
    settled = proposal.named or places.place_of(home, ledger.project)
    if settled or ledger.scope is not Scope.REPOSITORY:
        return []
    private = places.private_ledger(home, ledger.project)
    return [private] if read_atlas(ledger.path).unrelated else [ledger, private]


def keep_apart(home: Home, proposal: Proposal, chosen: Ledger | None = None) -> Plan:
    """A new entry. `chosen` is the answer to `undecided_places`, and is remembered with it."""
    ledger = chosen or _own_ledger(home, proposal)
    if not proposal.named and places.place_of(home, ledger.project) is Scope.PRIVATE:
        ledger = places.private_ledger(home, ledger.project)
    plan = life.add(home, open_book(home, ledger), proposal)
    return plan.also(places.place_answer(chosen)) if chosen else plan


def _own_ledger(home: Home, proposal: Proposal) -> Ledger:
    """The worktree that it was proposed in may be gone by now."""
    ledger = proposal.ledger
    if proposal.named or ledger.scope is not Scope.REPOSITORY:
        return ledger
    return places.project_ledger(home, ledger.project, str(ledger.path.parent))
