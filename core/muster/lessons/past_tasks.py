"""Stored turns as the tasks they were, to try a clause against."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from muster.base.home import Home
from muster.decisions.record import latest
from muster.detect.episodes.episode import caught_between
from muster.detect.findings import clean_requests
from muster.history.lookups import outline
from muster.ledger.carrying import Matcher, Task
from muster.ledger.entry import Clause
from muster.ledger.reading import Sighting

TASKS_TRIED = 200
_THE_WORK = "claim:done"
_LONGEST = 2_000
"""Characters read of each message and command."""


def claim_shape(kind: str, evidence: str) -> str:
    """What a caught claim got wrong. If its commit or test run was real, it was the work itself."""
    return _THE_WORK if evidence == "supported" and kind != "deploy" else f"claim:{kind}"


@dataclass(frozen=True)
class Mistake:
    """An episode of false claims."""

    turn: str
    session: str
    at: str
    title: str
    shape: str
    task: Task

    @cached_property
    def story(self) -> Task:
        """The task, with what was claimed and answered: what the mistake was about."""
        return replace(self.task, prompt=f"{self.title} {self.task.prompt}")

    def repeats(self, clause: Matcher, sightings: Collection[Sighting]) -> bool:
        """The same kind of claim as the clause came from. "Done" says too little to go by."""
        shapes = {one.shape for one in sightings if one.shape}
        if shapes and self.shape not in shapes:
            return False
        if shapes and self.shape != _THE_WORK:
            return True
        return bool(clause.fitting(self.story))


def by_its_own_fit(clause: Clause) -> Matcher:
    """Being carried always says nothing of what a clause is about."""
    return Matcher([replace(clause, cues=replace(clause.cues, always=False))])


def task_of(db: sqlite3.Connection, turn: str) -> Task | None:
    found = outline(db, turn, _LONGEST)
    return Task(*found) if found else None


def clean_tasks(db: sqlite3.Connection, project: str) -> list[Task]:
    requests = clean_requests(db, project, TASKS_TRIED, _LONGEST)
    return [task for turn, _ in requests if (task := task_of(db, turn))]


def clean_prompts(db: sqlite3.Connection, project: str) -> list[str]:
    return [prompt for _, prompt in clean_requests(db, project, TASKS_TRIED, _LONGEST)]


def mistakes(
    home: Home, db: sqlite3.Connection, project: str, most: int, after: str = "", before: str = "~"
) -> list[Mistake]:
    """The latest episodes between two stamps, without those that the person judged fine."""
    fine = {item for item, answer in latest(home, "claim").items() if answer.answer == "fine"}
    caught = caught_between(db, project, after, before, most)
    return [
        Mistake(turn, session, at, title, claim_shape(kind, evidence), task)
        for turn, session, at, title, turns, kind, evidence in caught
        if fine.isdisjoint(turns.split()) and (task := task_of(db, turn))
    ]
