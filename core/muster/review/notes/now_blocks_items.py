"""Active notes whose Now block has not been checked for too long."""

from datetime import date

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.review.item import Item, Kind, Line, Tone, Urgency
from muster.review.notes.now_page import NowPage, age
from muster.review.vault_look import configured_catalog
from muster.vault.folder import is_history
from muster.vault.settings import vault_settings


def items(home: Home) -> list[Item]:
    """Those that have moved since first, then the most recently stale: they are the live ones."""
    if (catalog := configured_catalog(home)) is None:
        return []
    today = clock.today()
    stale = [entry for entry in catalog.managed if catalog.stale(entry, today)]
    stale.sort(key=lambda entry: (entry.newer_facts > 0, entry.as_of or date.min), reverse=True)
    return [
        NowPage(catalog.vault, entry).item(
            f"{one_line(entry.title, 80)} · {age(entry.as_of)}",
            "Is this still true?" if entry.has_now else "What is true of this now?",
            Urgency.NORMAL,
        )
        for entry in stale
    ]


def overview(home: Home) -> list[Line]:
    if (catalog := configured_catalog(home)) is None:
        return []
    today = clock.today()
    notes = sum(not is_history(file) for file in catalog.entries)
    parts = [home.short(catalog.vault.root), count(notes, "note")]
    if active := [entry for entry in catalog.managed if entry.active]:
        stale = sum(catalog.stale(entry, today) for entry in active)
        parts.append(f"{stale:,} of {len(active):,} active are stale")
    if catalog.unseen:
        parts.append(f"could not look at {len(catalog.unseen):,}")
    return [Line(" · ".join(parts), Tone.QUIET, clip=True)]


def empty(home: Home) -> str:
    if not vault_settings(home).folder:
        return (
            "This would find what is stale or broken in the notes that agents read.\n"
            "Start with any folder of Markdown: muster init --vault DIR"
        )
    if (catalog := configured_catalog(home)) and not catalog.managed:
        return (
            "Nothing needs you. To have a note watched for staleness, give it `type: project`, "
            "`status: active` and a `## Now` section."
        )
    return "Every Now block is fresh, and nothing waits to be filed."


KIND = Kind(
    "now",
    ("Now block is stale", "Now blocks are stale"),
    "Update",
    items,
    seconds=20,
    overview=overview,
    empty=empty,
)
