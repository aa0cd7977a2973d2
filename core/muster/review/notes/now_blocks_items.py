"""Notes whose Now block, or status in the person's own form, is stale or cannot be judged."""

from collections import Counter
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.review.item import Item, Kind, Line, Tone, Urgency
from muster.review.notes.now_page import NowPage, age
from muster.review.pace import WEEK, answered
from muster.review.vault_look import catalogs
from muster.triage.now_answers import NOW_BLOCK
from muster.vault.folder import is_history

if TYPE_CHECKING:
    from muster.triage.watched_notes import WatchedNote

TODAY_FROM_A_STORE = 3
"""Of those in the person's own form. A first morning could otherwise hold nothing else."""
JUST_PASSED, IN_USE = 14, 60
"""Days for which a deadline is news, and a note whose project has moved on since it was written."""


def items(home: Home) -> list[Item]:
    """Those that have moved since first, then the most recently stale: they are the live ones."""
    notes = [one for one in _watched(home) if one.freshness.stale or not one.freshness.judged]
    notes.sort(key=_liveliness, reverse=True)
    asked, found = Counter[Path](), []
    done = {days: len(answered(home, NOW_BLOCK, days=days)) for days in (1, WEEK) if notes}
    for one in notes:
        root, urgent = one.store.vault.root, one.freshness.stale and not one.idle
        if urgent and one.entry.own:
            # Reference that is only due a review comes one at a time, when nothing else waits.
            room = TODAY_FROM_A_STORE if one.entry.active or one.freshness.deadline else 1
            urgent = asked[root] + done[1 if _is_news(one) else WEEK] < room
            asked[root] += 1
        found.append(_item(one, Urgency.NORMAL if urgent else Urgency.OPTIONAL))
    return sorted(found, key=lambda item: item.urgency)


def _watched(home: Home) -> "list[WatchedNote]":
    if not (stores := catalogs(home)):
        return []
    from muster.triage.watched_notes import watched_notes

    return watched_notes(home, stores)


def _is_news(note: "WatchedNote") -> bool:
    """Any other is a backlog, which gets one sitting a week."""
    found, today = note.freshness, clock.today()
    due = found.deadline and (found.deadline.when.day or found.deadline.when.latest(today))
    just_passed = due and (today - due).days <= JUST_PASSED
    overtaken = (
        (found.commits or note.sessions) and found.day and (today - found.day).days <= IN_USE
    )
    return bool(just_passed or overtaken or note.entry.newer_facts)


def _liveliness(note: "WatchedNote") -> tuple[bool, bool, bool, bool, bool, date]:
    entry, found = note.entry, note.freshness
    moved = bool(entry.newer_facts or found.deadline)
    return (
        found.stale,
        _is_news(note),
        moved,
        entry.active,
        bool(found.commits or note.sessions),
        found.day or date.min,
    )


def _item(note: "WatchedNote", urgency: Urgency) -> Item:
    entry, found, store = note.entry, note.freshness, note.store
    state = (
        "deadline passed"
        if found.deadline
        else age(found.day)
        if found.judged
        else "could not judge"
    )
    title = one_line((entry.title == entry.name and entry.memory_name) or entry.title, 80)
    if (
        not store.is_vault
        and store.project
        and (name := project_name(store.project)).lower() not in title.lower()
    ):
        title = f"{name}: {title}"
    question = "Is this still true?" if entry.has_now or entry.own else "What is true of this now?"
    return NowPage(store.vault, entry, watched=note).item(f"{title} · {state}", question, urgency)


def overview(home: Home) -> list[Line]:
    if not (stores := catalogs(home)):
        return []
    notes = sum(not is_history(file) for _, catalog in stores for file in catalog.entries)
    where = home.short(stores[0][0].vault.root) if len(stores) == 1 else f"{len(stores)} stores"
    parts, watched = [where, count(notes, "note")], _watched(home)
    if active := [one for one in watched if one.entry.active or one.freshness.stale]:
        stale = sum(one.freshness.stale for one in active)
        parts.append(f"{stale:,} of {len(active):,} active are stale")
    if unsure := sum(not one.freshness.judged for one in watched):
        parts.append(f"could not judge {unsure:,}")
    if unseen := sum(len(catalog.unseen) for _, catalog in stores):
        parts.append(f"could not look at {unseen:,}")
    return [Line(" · ".join(parts), Tone.QUIET, clip=True)]


def empty(home: Home) -> str:
    if not (stores := catalogs(home)):
        return (
            "This would find what is stale or broken in the notes that agents read.\n"
            "Start with any folder of Markdown: muster init --vault DIR"
        )
    if not any(catalog.watched for _, catalog in stores):
        return (
            "Could not judge what is stale: no note has a status, a review date or a deadline.\n"
            "To have a note watched, add a line such as `Status: active` below its title."
        )
    return "Every status is fresh, and nothing waits to be filed."


KIND = Kind(
    "now",
    ("note is stale", "notes are stale"),
    "Update",
    items,
    seconds=20,
    overview=overview,
    empty=empty,
)
