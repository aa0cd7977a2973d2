"""What the person confirmed, kept where a clone or an agent's edit cannot reach it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from muster.base import clock
from muster.base.home import Home
from muster.base.project import aliased, repository_key
from muster.decisions.record import Answer, answers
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
    present = project_renamer(home)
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
        for answer in answers(home, _KIND)
    )
    return {record.ref: record for record in records}


def _since(answer: Answer) -> datetime:
    """A time from the future would hide every mistake made until then."""
    since = datetime.fromisoformat(answer.detail["since"])
    return since if since <= clock.horizon() else answer.at


def project_renamer(home: Home) -> Callable[[str], str]:
    """From a stored project key to the present one: it may have gained a remote or an alias."""
    settings = cache(lambda: history_settings(home))

    @cache
    def present(key: str) -> str:
        found = repository_key(key) if os.path.isdir(key) else ""
        return key and aliased(key, found or key, settings().aliases)

    return present


def ledger_detail(ledger_id: LedgerId) -> dict[str, str]:
    return {"scope": ledger_id.scope, "project": ledger_id.project, "path": str(ledger_id.path)}


def stored_ledger(detail: Mapping[str, str], present: Callable[[str], str]) -> LedgerId:
    project, path = detail["project"], Path(detail["path"])
    bare_file = project == path.as_posix()
    return LedgerId(LedgerScope(detail["scope"]), project if bare_file else present(project), path)


def stored_cues(detail: Mapping[str, Any]) -> Cues:
    words, paths, commands = (tuple(detail[key]) for key in ("words", "paths", "commands"))
    return Cues(words, paths, commands, detail["always"])
