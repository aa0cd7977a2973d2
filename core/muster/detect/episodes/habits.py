"""Prompts that a person opens sessions with, where there is no claim yet to refute."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from muster.base.words import words
from muster.history.lookups import openings

OPENINGS = 3
LONGEST = 300


@dataclass(frozen=True, slots=True)
class Habits:
    held: frozenset[tuple[str, ...]]
    """Each as its project, then its words."""

    def include(self, project: str, reply: str | None) -> bool:
        return len(reply or "") <= LONGEST and (project, *words(reply or "")) in self.held


def habits_in(
    db: sqlite3.Connection, projects: Collection[str], since: int
) -> tuple[Habits, Habits]:
    """All, and those that were not yet habits at that revision."""
    revisions = defaultdict(list)
    for project in projects:
        for prompt, revision in openings(db, project, LONGEST):
            revisions[project, *words(prompt)].append(revision)
    held = {habit: sorted(seen) for habit, seen in revisions.items() if len(seen) >= OPENINGS}
    new = (habit for habit, seen in held.items() if seen[OPENINGS - 1] > since)
    return Habits(frozenset(held)), Habits(frozenset(new))
