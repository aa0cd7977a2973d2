"""What the person confirmed, kept where a clone or an agent's edit cannot reach it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import aliased, repository_key
from muster.decisions.record import Answer, answers
from muster.history.projects import checkouts_at_a_glance
from muster.history.settings import history_settings
from muster.ledger.entry import Cues, EntryState, LedgerEntry, Lesson
from muster.ledger.ledger_id import LedgerId, LedgerScope

_KIND = "ledger-entry"


@dataclass(frozen=True, slots=True)
class Sighting:
    """Where a mistake was caught: ids and Muster's own labels, never the log's words."""

    session: str = ""
    turn: str = ""
    shape: str = ""
    """What kind of mistake it was, so that the next one like it is known."""


def sessions_of(sightings: tuple[Sighting, ...]) -> frozenset[str]:
    return frozenset(one.session for one in sightings if one.session)


@dataclass(frozen=True, slots=True)
class Confirmed:
    ledger_id: LedgerId
    id: str
    state: EntryState
    lesson: Lesson
    since: datetime
    """When it reached this state."""
    cues: Cues
    sightings: tuple[Sighting, ...]

    @property
    def ref(self) -> str:
        return self.ledger_id.ref(self.id)

    @property
    def label(self) -> str:
        return self.ledger_id.label(self.id)

    @property
    def sessions(self) -> frozenset[str]:
        return sessions_of(self.sightings)

    def covers(self, entry: LedgerEntry) -> bool:
        """Counts and sources may move: only the words and the state instruct an agent."""
        return (self.state, self.lesson) == (entry.state, entry.lesson)

    def answer(self) -> Answer:
        detail = {
            "ledger": ledger_detail(self.ledger_id),
            "id": self.id,
            "lesson": asdict(self.lesson),
            "since": clock.stamp(self.since),
            "cues": asdict(self.cues),
            "sightings": [asdict(one) for one in self.sightings],
        }
        return Answer(_KIND, self.ref, self.state, detail)


def confirmed(home: Home) -> dict[str, Confirmed]:
    """The last confirmed text of every entry, by its ref."""
    given = answers(home, _KIND)
    present = project_renamer(home, given)
    records = (
        Confirmed(
            stored_ledger(answer.detail["ledger"], present),
            answer.detail["id"],
            EntryState(answer.answer),
            Lesson(**answer.detail["lesson"]),
            _since(answer),
            stored_cues(answer.detail["cues"]),
            tuple(Sighting(**one) for one in answer.detail["sightings"]),
        )
        for answer in given
    )
    return {record.ref: record for record in records}


def _since(answer: Answer) -> datetime:
    """A time from the future would hide every mistake made until then."""
    since = datetime.fromisoformat(answer.detail["since"])
    return since if since <= clock.horizon() else answer.at


def project_renamer(home: Home, given: Sequence[Answer] | None = None) -> Callable[[str], str]:
    """From a stored project key to the present one: its remote or its alias may be new."""
    entries = cache(lambda: answers(home, _KIND) if given is None else given)
    settings = cache(lambda: history_settings(home))

    @cache
    def present(key: str) -> str:
        found = repository_key(key) if os.path.isdir(key) else ""
        if (chosen := aliased(key, found or key, settings().aliases)) != key or found or not key:
            return key and chosen
        return aliased("", _renamed(home, key, entries()), settings().aliases)

    return present


def _renamed(home: Home, key: str, entries: Sequence[Answer]) -> str:
    """A folder may hold another repository by now, so its ledger must still say the same."""
    files: dict[str, list[Lesson]] = {}
    for answer in entries:
        ledger = answer.detail["ledger"]
        if ledger["project"] == key != ledger["path"] and ledger["scope"] == LedgerScope.REPOSITORY:
            files.setdefault(ledger["path"], []).append(Lesson(**answer.detail["lesson"]))
    now = {path: repository_key(os.path.dirname(path)) for path in files if os.path.isfile(path)}
    if key in now.values():
        return key
    later = {now[path] for path in now if now[path] and has_a_lesson(Path(path), files[path])}
    if len(later) != 1 or key in map(repository_key, checkouts_at_a_glance(home, key)):
        return key
    return later.pop()


def has_a_lesson(path: Path, lessons: Sequence[Lesson]) -> bool:
    """Whether this ledger has one of these lessons, word for word."""
    from muster.ledger.file.parsing import read_ledger_file

    try:
        return any(entry.lesson in lessons for entry in read_ledger_file(path).entries)
    except MusterError:
        return False


def ledger_detail(ledger_id: LedgerId) -> dict[str, str]:
    return {"scope": ledger_id.scope, "project": ledger_id.project, "path": str(ledger_id.path)}


def stored_ledger(detail: Mapping[str, str], present: Callable[[str], str]) -> LedgerId:
    project, path = detail["project"], Path(detail["path"])
    bare_file = project == path.as_posix()
    return LedgerId(LedgerScope(detail["scope"]), project if bare_file else present(project), path)


def stored_cues(detail: Mapping[str, Any]) -> Cues:
    words, paths, commands = (tuple(detail[key]) for key in ("words", "paths", "commands"))
    return Cues(words, paths, commands, detail["always"])
