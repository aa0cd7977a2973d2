"""The Now blocks that the monthly audit has queued."""

from muster.base import clock
from muster.base.home import Home
from muster.base.text import one_line
from muster.decisions.record import latest
from muster.review.item import Item, Kind, Urgency
from muster.review.notes.now_page import NowPage
from muster.review.vault_look import configured_catalog
from muster.triage.now_answers import NOW_BLOCK, QUEUED


def items(home: Home) -> list[Item]:
    queued = [file for file, answer in latest(home, NOW_BLOCK).items() if answer.answer == QUEUED]
    if not queued or (catalog := configured_catalog(home)) is None:
        return []
    return [
        NowPage(catalog.vault, entry).item(
            f"{one_line(entry.title, 80)} · monthly check",
            "Do the newest sessions agree with this?",
            Urgency.LOW,
        )
        for entry in catalog.managed
        if entry.file in queued and entry.active and not catalog.stale(entry, clock.today())
    ]


KIND = Kind(
    "now-checks",
    ("note is due a check", "notes are due a check"),
    "Check",
    items,
    seconds=20,
)
