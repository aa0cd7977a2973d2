"""Ledgers that cannot be read in full, or cannot be written to."""

from muster.base.home import Home
from muster.base.text import count
from muster.ledger.reading import Ledger, LedgerId, LedgerProblem, readable_ledgers
from muster.review.clauses.views import project_of, where
from muster.review.item import Choice, Edit, Item, Kind, Line, Tone, Urgency, section

SHOWN = 20


def items(home: Home) -> list[Item]:
    ledgers, unreadable = readable_ledgers(home)
    found = [
        _item(home, ledger_id, [LedgerProblem(1, f"could not be read: {error}", stops_writes=True)])
        for ledger_id, error in unreadable.items()
    ]
    found += [
        _item(home, ledger.id, list(ledger.file.problems)) for ledger in ledgers if _ails(ledger)
    ]
    return sorted(found, key=lambda item: item.urgency)


def _ails(ledger: Ledger) -> bool:
    """Someone else's Atlas.md is no problem, unless it has replaced a ledger."""
    return bool(ledger.file.problems) and bool(ledger.records or not ledger.file.unrelated)


def _item(home: Home, ledger_id: LedgerId, problems: list[LedgerProblem]) -> Item:
    worst = min(problems, key=lambda problem: not problem.stops_writes)
    lines = [Line(f"✗ line {one.line}: {one.message}", Tone.BAD) for one in problems[:SHOWN]]
    effect = "Nothing is written to this ledger until it is mended. " if worst.stops_writes else ""
    detail = [
        where(home, ledger_id),
        section(count(len(problems), "problem"), *lines),
        section("", Line(f"{effect}Hooks still carry what you confirmed.", Tone.QUIET)),
    ]
    return Item(
        ledger_id.ref("problems"),
        f"{home.short(ledger_id.path)}:{worst.line}: {worst.message}",
        "What is wrong with this ledger?",
        lambda: detail,
        (
            Choice(
                "e", "Edit", lambda: Edit(ledger_id.path, worst.line), "Open the file at the line."
            ),
        ),
        Urgency.HIGH if worst.stops_writes else Urgency.NORMAL,
        project=project_of(ledger_id),
        can_wait=True,
    )


KIND = Kind(
    "ledger problems",
    ("file of lessons needs mending", "files of lessons need mending"),
    "Mend",
    items,
    30,
)
