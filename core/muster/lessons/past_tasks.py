"""Stored turns as the tasks they were, to try a clause against."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from muster.base.home import Home
from muster.decisions.record import latest
from muster.ledger.confirmations import Sighting
from muster.ledger.entry import Clause
from muster.ledger.matching.carry import Matcher, Task

TASKS_TRIED = 200
_LONGEST = 2_000
"""Characters read of each message and command."""


def false_part(kind: str, evidence: str) -> str:
    """What a caught claim got wrong. If its commit or test run was real, it was the work itself."""
    return "done" if evidence == "supported" and kind != "deploy" else kind


def claim_shape(kind: str) -> str:
    return f"claim:{kind}"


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
        return bool(shapes and self.shape != claim_shape("done")) or bool(
            clause.fitting(self.story)
        )


def by_its_own_fit(clause: Clause) -> Matcher:
    """Being carried always says nothing of what a clause is about."""
    return Matcher([replace(clause, cues=replace(clause.cues, always=False))])


def task_of(db: sqlite3.Connection, turn: str) -> Task | None:
    row = db.execute(
        "SELECT substr(t.prompt, 1, ?1), substr(before.prose, -?1) FROM turns t"
        " LEFT JOIN turns before ON before.id = t.previous WHERE t.id = ?2",
        [_LONGEST, turn],
    ).fetchone()
    if row is None:
        return None
    query = "SELECT DISTINCT paths, substr(command, 1, ?) FROM calls WHERE turn = ?"
    calls = db.execute(query, [_LONGEST, turn]).fetchall()
    return Task(
        row[0],
        row[1] or "",
        tuple(path for paths, _ in calls if paths for path in paths.split("\n")),
        tuple(command for _, command in calls if command),
    )


def clean_tasks(db: sqlite3.Connection, project: str) -> list[Task]:
    return [task for turn, _ in _clean_turns(db, project) if (task := task_of(db, turn))]


def clean_prompts(db: sqlite3.Connection, project: str) -> list[str]:
    return [prompt for _, prompt in _clean_turns(db, project)]


def _clean_turns(db: sqlite3.Connection, project: str) -> list[tuple[str, str]]:
    """The latest requests with no mistake in or just before them."""
    rows = db.execute(
        "SELECT id, substr(prompt, 1, :longest) FROM turns t"
        f" WHERE origin = 'person' AND {in_project(project)}"
        " AND NOT EXISTS (SELECT 1 FROM hits WHERE turn IN (t.id, t.previous)"
        "  AND detector IN ('refuted', 'contradicted')) ORDER BY at DESC LIMIT :most",
        {"project": project, "most": TASKS_TRIED, "longest": _LONGEST},
    )
    return [(turn, prompt) for turn, prompt in rows]


def mistakes(
    home: Home, db: sqlite3.Connection, project: str, most: int, after: str = "", before: str = "~"
) -> list[Mistake]:
    """The latest episodes between two stamps, without those that the person judged fine."""
    fine = {item for item, answer in latest(home, "claim").items() if answer.answer == "fine"}
    rows = db.execute(
        "SELECT e.id, e.session, e.at, e.title, e.turns, c.kind, c.evidence FROM episodes e"
        f" JOIN claims c ON c.turn = e.id WHERE {in_project(project)}"
        " AND e.at >= :after AND e.at < :before ORDER BY e.at DESC LIMIT :most",
        {"project": project, "most": most, "after": after, "before": before},
    )
    return [
        Mistake(turn, session, at, title, claim_shape(false_part(kind, evidence)), task)
        for turn, session, at, title, turns, kind, evidence in rows.fetchall()
        if fine.isdisjoint(turns.split()) and (task := task_of(db, turn))
    ]


def in_project(project: str) -> str:
    """An SQL test that uses the parameter `:project`. No project means all of them."""
    present = "(SELECT r.project FROM regrouped r WHERE former = :project)"
    return f"project = coalesce({present}, :project)" if project else "1"
