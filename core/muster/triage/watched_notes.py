"""Each note that has a status, judged with what the agents' sessions add."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count
from muster.history import store as history
from muster.vault.catalog import BUSY_DAYS, Catalog, Freshness, NoteBrief
from muster.vault.stores import MemoryStore

BUSY_SESSIONS = 10


@dataclass(frozen=True, slots=True)
class WatchedNote:
    store: MemoryStore
    entry: NoteBrief
    freshness: Freshness
    sessions: int = 0
    """On its project, since it was last looked at."""

    @property
    def file(self) -> str:
        return self.store.shown(self.entry.file)

    @property
    def idle(self) -> bool:
        """Nothing has happened in its project since, so it is old but may well be right."""
        found = self.freshness
        return found.commits == 0 and not (self.sessions or found.deadline or self.entry.type)


def watched_notes(home: Home, stores: Iterable[tuple[MemoryStore, Catalog]]) -> list[WatchedNote]:
    today = clock.today()
    found = [
        WatchedNote(store, entry, catalog.freshness(entry, today))
        for store, catalog in stores
        for entry in catalog.watched
    ]
    if not (home.history_db.exists() and any(one.entry.own for one in found)):
        return found
    days: dict[str, list[date]] = {}
    with history.history_db(home) as db:
        for session in history.sessions(db):
            days.setdefault(session.project, []).append(session.started.astimezone().date())
    return [_with_sessions(home, one, days, today) for one in found]


def _is_about(home: Home, store: MemoryStore, entry: NoteBrief, project: str) -> bool:
    return project == store.project or bool(entry.tie and entry.tie.holds(home.user, project))


def _with_sessions(
    home: Home, note: WatchedNote, days: dict[str, list[date]], today: date
) -> WatchedNote:
    found, entry = note.freshness, note.entry
    if not (entry.own and entry.active and found.day):
        return note
    keys = [key for key in days if _is_about(home, note.store, entry, key)]
    if not (since := sum(found.day < day <= today for key in keys for day in days[key])):
        return note
    busy = since >= BUSY_SESSIONS and (today - found.day).days > BUSY_DAYS
    why = found.why if found.deadline else f"{found.why}, {count(since, 'session')} since"
    found = found._replace(stale=found.stale or busy, why=why.replace(" since, ", " and "))
    return WatchedNote(note.store, entry, found, since)
