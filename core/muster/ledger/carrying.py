"""Carry-in: which clauses fit a task, and how an agent is told. Hooks import this."""

from collections.abc import Sequence
from functools import cached_property

from muster.base.home import Home
from muster.base.words import phrase, words
from muster.history.projects import keys_at_a_glance
from muster.ledger.confirmations import confirmed
from muster.ledger.cue_match import runs_command, touches_path
from muster.ledger.entry import Clause, EntryState
from muster.ledger.matching.concepts import jargon, tokens
from muster.ledger.matching.fit import Fit, by_words, profiles_of
from muster.ledger.matching.own_cues import own_cues
from muster.ledger.matching.task import Task as Task
from muster.ledger.matching.task import is_short as is_short
from muster.ledger.matching.topics import Profile

MAX_CARRIED = 5

_CUED, _ALWAYS = 100.0, 200.0
"""Added to a score, so that these come before any clause that fits by its words alone."""


def confirmed_clauses(home: Home, project: str) -> list[Clause]:
    """The texts that the person confirmed, whatever their files say by now."""
    clauses = [record for record in confirmed(home).values() if record.state is EntryState.CLAUSE]
    elsewhere = not all(record.ledger_id.applies_to(project) for record in clauses)
    keys = keys_at_a_glance(home, project) if elsewhere else [project]
    return [
        Clause(record.ref, record.label, record.lesson, record.cues | own_cues(record.lesson))
        for record in clauses
        if any(map(record.ledger_id.applies_to, keys))
    ]


def fitting(clauses: Sequence[Clause], task: Task) -> list[Fit]:
    """At most five clauses, best first; none when none fits."""
    return Matcher(clauses).fitting(task)


class Matcher:
    """Holds what is known of some clauses, for matching many tasks."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses

    @cached_property
    def _profiles(self) -> list[Profile]:
        return profiles_of(self.clauses)

    def fitting(self, task: Task) -> list[Fit]:
        fits: dict[str, Fit] = {}
        if self.clauses and task.windows:
            fits = {fit.clause.ref: fit for fit in by_words(self.clauses, self._profiles, task)}
        for clause in self.clauses:
            score = fits[clause.ref].score if clause.ref in fits else 0.0
            if clause.cues.always:
                fits[clause.ref] = Fit(clause, _ALWAYS + score, "always in this project")
            elif cue := _cue(clause, task):
                fits[clause.ref] = Fit(clause, _CUED + score, cue)
        return sorted(fits.values(), key=lambda fit: -fit.score)[:MAX_CARRIED]


def _cue(clause: Clause, task: Task) -> str:
    for cue in clause.cues.commands:
        if any(runs_command(cue, command) for command in task.commands):
            return f"command cue {cue}"
    for cue in clause.cues.paths:
        if any(touches_path(cue, path) for path in task.paths):
            return f"path cue {cue}"
    for cue in clause.cues.words:
        if words(cue) and phrase(cue) in task.stems:
            return f"word cue {cue}"
    return ""


def render(clauses: Sequence[Clause]) -> str:
    if not clauses:
        return ""
    lines = [
        "## Carried-in Ledger Clauses",
        "Defaults learned from earlier mistakes. The current request overrides them: if it "
        "conflicts with one, follow the request and say which clause you set aside.",
    ]
    for clause in clauses:
        unconfirmed = "" if clause.confirmed else " (not confirmed by this user)"
        lines += [
            f"- [{clause.label}]{unconfirmed} When: {clause.lesson.when}",
            f"  Must Not Do: {clause.lesson.dont}",
            f"  Required response: {clause.lesson.instead}",
        ]
    return "\n".join(lines)


def possible_word_cues(request: str) -> list[str]:
    """Its terms of the trade: the words that could call a clause up in a later task."""
    return jargon(tokens(request))
