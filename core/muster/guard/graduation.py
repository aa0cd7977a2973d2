"""Whether a rule has earned the right to block, and what is missing if not."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import islice

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.decisions.record import Answer, decide, latest
from muster.guard.examples import failures
from muster.guard.firing_labels import FiringGroup, FiringLabel, holds, judged_groups, other_groups
from muster.guard.firings import SCHEMA, replayed
from muster.guard.rule import Mode, Rule
from muster.guard.rule_changes import RuleEdit, set_mode
from muster.guard.rule_file import load_rules, named, shipped_rules
from muster.guard.scope import applies
from muster.history.store import history_db, project_keys

FIRINGS_NEEDED = 10
SESSIONS_NEEDED = 3
"""For a rule that comes from a lesson: one bad session is not a pattern."""


class RuleState(StrEnum):
    OFF = "off"
    WATCHING = "watching"
    READY = "ready to block"
    CONTESTED = "contested"
    EARNED = "earned"
    BY_CHOICE = "by choice, not evidence"
    SHIPPED = "ships blocking"


@dataclass(frozen=True)
class RuleStanding:
    home: Home
    rule: Rule
    firings: int = 0
    commands: int = 0
    """How many commands it was tried on, or how many times its check or claim was judged."""
    judged: tuple[FiringGroup, ...] = ()
    """The groups of its firings that were labelled or blocked."""
    sessions: int = 0
    """Those that it fired in. Counted only for a lesson's rule, and only as far as is needed."""

    @property
    def groups(self) -> list[FiringGroup]:
        """Read when asked for: there may be thousands."""
        return groups_of(self.home, [self])

    def labelled(self, label: FiringLabel) -> int:
        return sum(group.firings for group in self.judged if group.label is label)

    @property
    def unlabelled(self) -> int:
        return self.firings - sum(group.firings for group in self.judged if group.label)

    @property
    def wrong(self) -> list[FiringGroup]:
        """An exception takes its firings out of the replay, and so out of here."""
        return [group for group in self.judged if group.label is FiringLabel.WRONG]

    @cached_property
    def missing(self) -> list[str]:
        """What it still needs before it may block."""
        needs = []
        if wrong := self.labelled(FiringLabel.WRONG):
            needs.append(f"an exception for {count(wrong, 'wrong match', 'wrong matches')}")
        if undecided := self.unlabelled + self.labelled(FiringLabel.UNSURE):
            needs.append(f"right or wrong on {count(undecided, 'match', 'matches')}")
        if self.firings < FIRINGS_NEEDED:
            more = "more " if self.firings else ""
            needs.append(count(FIRINGS_NEEDED - self.firings, f"{more}match", f"{more}matches"))
        if self.rule.clause and self.sessions < SESSIONS_NEEDED:
            needs.append(f"matches in {SESSIONS_NEEDED} separate sessions (has {self.sessions})")
        if self.rule not in shipped_rules() and failures(self.rule):
            needs.append("to pass its own examples")
        return needs

    @cached_property
    def state(self) -> RuleState:
        if self.rule.mode is Mode.OFF:
            return RuleState.OFF
        if self.wrong:
            return RuleState.CONTESTED
        if not self.missing:
            return RuleState.EARNED if self.rule.blocks else RuleState.READY
        if not self.rule.blocks:
            return RuleState.WATCHING
        ships = any(rule.blocks and rule.id == self.rule.id for rule in shipped_rules())
        return RuleState.SHIPPED if ships else RuleState.BY_CHOICE

    @property
    def rare_and_destructive(self) -> bool:
        """Ten firings may never come, and the first could be the one that hurts."""
        rare = self.firings < FIRINGS_NEEDED and self.commands > 0
        return self.state is RuleState.WATCHING and self.rule.destructive and rare

    @property
    def record(self) -> str:
        return interruptions(self.rule, self.firings, self.commands)


def interruptions(rule: Rule, firings: int, commands: int) -> str:
    unit = "claim" if rule.claim else "such command" if rule.requires else "command"
    done = "sent the agent back" if rule.claim else "interrupted you"
    if not commands:
        return f"has no {unit}s to be tried on yet"
    if not firings:
        return f"would not have {done} in {count(commands, unit)}"
    times = {1: "once", 2: "twice"}.get(firings, f"{firings:,} times")
    return f"would have {done} {times} in {count(max(commands, firings), unit)}"


def standings(home: Home) -> list[RuleStanding]:
    rules = load_rules(home)
    if not home.history_db.exists():
        return [RuleStanding(home, rule) for rule in rules]
    with replayed(home, rules) as db:
        firings = dict(db.execute("SELECT rule, sum(firings) FROM firing_groups GROUP BY rule"))
        judged = judged_groups(home, db)
        scoped = {rule.projects: rule for rule in rules}
        commands = {projects: commands_tried(db, rule) for projects, rule in scoped.items()}
        occasions = dict(db.execute("SELECT rule, count(*) FROM occasions GROUP BY rule"))
        return [
            RuleStanding(
                home,
                rule,
                firings.get(rule.id, 0),
                occasions.get(rule.id, 0) if rule.needs_evidence else commands[rule.projects],
                tuple(group for group in judged if group.rule == rule.id),
                _sessions(db, rule) if rule.clause else 0,
            )
            for rule in rules
        ]


def groups_of(
    home: Home, every: Sequence[RuleStanding], holding: str = "", most: int | None = None
) -> list[FiringGroup]:
    """These rules' groups: real blocks first, then those still to label, then the settled."""
    if not (fired := [standing for standing in every if standing.firings]):
        return []
    words = holding.casefold().split()
    judged = [group for standing in fired for group in standing.judged]
    keys = {group.key for group in judged}
    with history_db(home, SCHEMA) as db:
        others = (g for one in fired for g in other_groups(db, one.rule.id, keys, words))
        found = [*(g for g in judged if holds(g.rule, g.gist, words)), *islice(others, most)]
    return sorted(found, key=lambda group: (not group.blocked_since_label, not group.open))[:most]


def standing_of(home: Home, id: str) -> RuleStanding:
    every = standings(home)
    rule = named([standing.rule for standing in every], id)
    return next(standing for standing in every if standing.rule is rule)


def commands_tried(db: sqlite3.Connection, rule: Rule) -> int:
    if not rule.projects:
        return int(db.execute("SELECT total(commands) FROM replayed").fetchone()[0])
    rows = db.execute("SELECT project, sum(commands) FROM replayed GROUP BY project")
    return sum(commands for key, commands in rows if applies(rule, *project_keys(db, key)))


def _sessions(db: sqlite3.Connection, rule: Rule) -> int:
    query = "SELECT DISTINCT session FROM firings WHERE rule = ? LIMIT ?"
    return len(db.execute(query, [rule.id, SESSIONS_NEEDED]).fetchall())


def enforce(
    home: Home, standing: RuleStanding, *, anyway: bool = False, scripted: bool = False
) -> RuleEdit:
    id = standing.rule.id
    if scripted and not standing.rule.claim:
        raise MusterError(
            f"{id} is about a command, so it blocks in every run", hint="Leave out --scripted."
        )
    if standing.missing and not anyway:
        raise MusterError(
            f"{id} has not earned the right to block. It needs {'; '.join(standing.missing)}",
            hint=f"Label its matches in the Guard pane, or with `muster guard firings {id}`.\n"
            f"To block {RuleState.BY_CHOICE}: muster guard enforce {id} --anyway",
        )
    return set_mode(home, standing.rule, Mode.ENFORCE, scripted=scripted)


def decline(home: Home, standing: RuleStanding) -> None:
    """Leave the rule in its mode. The question returns when the rule's standing changes."""
    summary = f"Left guard rule {standing.rule.id} in {standing.rule.mode}"
    decide(home, summary, Answer("guard-offer", standing.rule.id, _offer(standing)))


def declined(home: Home, every: list[RuleStanding]) -> set[str]:
    said = {id: answer.answer for id, answer in latest(home, "guard-offer").items()}
    return {one.rule.id for one in every if said.get(one.rule.id) == _offer(one)}


def _offer(standing: RuleStanding) -> str:
    wrong = sorted(f"{group.id}x{group.blocked}" for group in standing.wrong)
    return " ".join([standing.rule.mode, standing.state, *wrong])
