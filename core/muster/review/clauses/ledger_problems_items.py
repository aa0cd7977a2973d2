"""Ledgers that cannot be read in full, or cannot be written to."""

from muster.base.home import Home
from muster.base.text import count
from muster.ledger.current import Ledger, readable_books
from muster.ledger.file.parsing import LedgerProblem
from muster.ledger.ledger_id import LedgerId
from muster.review.clauses.views import project_of, where
from muster.review.item import Choice, Edit, Item, Kind, Line, Tone, Urgency, section

SHOWN = 20


def items(home: Home) -> list[Item]:
    books, unreadable = readable_books(home)
    found = [
        _item(home, ledger, [LedgerProblem(1, f"could not be read: {error}", stops_writes=True)])
        for ledger, error in unreadable.items()
    ]
    found += [_item(home, book.ledger, list(book.atlas.problems)) for book in books if _ails(book)]
    return sorted(found, key=lambda item: item.urgency)


def _ails(book: Ledger) -> bool:
    """Someone else's Atlas.md is no problem, unless it has replaced a ledger."""
    return bool(book.atlas.problems) and bool(book.records or not book.atlas.unrelated)


def _item(home: Home, ledger: LedgerId, problems: list[LedgerProblem]) -> Item:
    worst = min(problems, key=lambda problem: not problem.stops_writes)
    lines = [Line(f"✗ line {one.line}: {one.message}", Tone.BAD) for one in problems[:SHOWN]]
    effect = "Nothing is written to this ledger until it is mended. " if worst.stops_writes else ""
    detail = [
        where(home, ledger),
        section(count(len(problems), "problem"), *lines),
        section("", Line(f"{effect}Hooks still carry what you confirmed.", Tone.QUIET)),
    ]
    return Item(
        ledger.ref("problems"),
        f"{home.short(ledger.path)}:{worst.line}: {worst.message}",
        "What is wrong with this ledger?",
        lambda: detail,
        (Choice("e", "Edit", lambda: Edit(ledger.path, worst.line), "Open the file at the line."),),
        Urgency.HIGH if worst.stops_writes else Urgency.NORMAL,
        project=project_of(ledger),
        can_wait=True,
    )


KIND = Kind("ledger problems", ("ledger needs mending", "ledgers need mending"), "Mend", items, 30)
