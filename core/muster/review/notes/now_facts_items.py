"""Now blocks that are fresh, but older than facts in their own log."""

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.decisions.record import latest
from muster.review.item import Item, Kind, Urgency
from muster.review.notes.now_page import NowPage
from muster.review.vault_look import configured_catalog
from muster.triage.now_answers import NOW_BLOCK, QUEUED, facts_since


def items(home: Home) -> list[Item]:
    if (catalog := configured_catalog(home)) is None:
        return []
    today, answered, found = clock.today(), latest(home, NOW_BLOCK), []
    for entry in sorted(catalog.managed, key=lambda entry: -entry.newer_facts):
        answer = answered.get(entry.file)
        # A stale or queued block is already in the review, and shows its facts there.
        elsewhere = catalog.stale(entry, today) or (answer and answer.answer == QUEUED)
        since = facts_since(answer, entry.as_of)
        if entry.active and (entry.newer_facts or since) and not elsewhere:
            newer = "more facts" if since else count(entry.newer_facts, "newer fact")
            page = NowPage(catalog.vault, entry, since)
            title = f"{one_line(entry.title, 80)} · {newer}"
            found.append(page.item(title, "Still true, given the newer facts?", Urgency.LOW))
    return found


KIND = Kind(
    "now-facts",
    ("note's status lags its facts", "notes' statuses lag their facts"),
    "Compare",
    items,
    seconds=15,
)
