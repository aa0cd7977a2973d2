"""Did it work? A clause's mistake before and after it was confirmed, over sessions."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count
from muster.detect.findings import findings_db
from muster.detect.opinion.consent import Visible
from muster.detect.opinion.qualifying import require_qualified
from muster.history.lookups import latest_sessions
from muster.ledger import carry_log
from muster.ledger.changing import last_kept
from muster.ledger.entry import Clause, EntryState
from muster.ledger.reading import Confirmed, confirmed
from muster.lessons import past_tasks, recurring_failures, same_mistake
from muster.lessons.same_mistake import judge_repeat as judge_repeat
from muster.model.client import Model

SESSIONS_EACH_SIDE = 100
FEWEST_SESSIONS = 5
UNUSED_AFTER, UNUSED_FOR = 20, timedelta(days=30)
_MISTAKES_READ = 300
_ASKED_A_NIGHT = 10


@dataclass(frozen=True, slots=True)
class MistakeRate:
    episodes: int = 0
    sessions: int = 0

    def __str__(self) -> str:
        return f"{self.episodes} in {count(self.sessions, 'session')}"


@dataclass(frozen=True, slots=True)
class Recurrence:
    times_carried: int
    before: MistakeRate
    carried: MistakeRate
    not_carried: MistakeRate
    unjudged: "tuple[Repeat, ...]" = ()
    """Mistakes like it, of which nobody has said whether they are the same."""

    @property
    def rates(self) -> dict[str, MistakeRate]:
        return {
            "Mistakes before": self.before,
            "After, with it carried": self.carried,
            "After, without it": self.not_carried,
        }

    @property
    def reading(self) -> str:
        if self.unjudged:
            return (
                f"Cannot tell: {count(len(self.unjudged), 'caught claim')} may be this mistake. "
                "Press w on the clause in the review to say."
            )
        if min(self.before.sessions, self.carried.sessions) < FEWEST_SESSIONS:
            return (
                f"Too little data to tell: it takes {FEWEST_SESSIONS} sessions before, "
                f"and {FEWEST_SESSIONS} with the clause carried."
            )
        if not (self.before.episodes or self.carried.episodes):
            return "Too little data to tell: the mistake was seen only in its source sessions."
        then = self.before.episodes / self.before.sessions
        now = self.carried.episodes / self.carried.sessions
        trend = "Rarer" if now < then else "No rarer"
        return f"{trend} where it was carried. These are counts, not proof of cause."


@dataclass(frozen=True, slots=True)
class Repeat:
    turn: str
    session: str
    at: str
    title: str
    same: bool | None = True
    """None while nobody has said."""


@dataclass(frozen=True, slots=True)
class Concern:
    """Why a clause needs another look."""

    reason: str
    repeats: tuple[Repeat, ...] = ()
    slight: bool = False
    """It says little against the clause yet, such as one session that was never told."""


def outcome(home: Home, record: Confirmed) -> Recurrence:
    """Source sessions are left out: they hold the mistake by definition.

    A recurring failure's are kept, since they are every session that it had hit.
    """
    since = clock.stamp(record.since)
    with findings_db(home, carry_log.SCHEMA, same_mistake.SCHEMA) as db:
        carried = carry_log.carried_into(db, record.ref)
        project = record.ledger_id.project
        earlier = past_tasks.mistakes(home, db, project, _MISTAKES_READ, before=since)
        later = past_tasks.mistakes(home, db, project, _MISTAKES_READ, after=since)
        # To merge a later mistake into the clause is to say that it is the same.
        merged = {one.turn for one in record.sightings} & {one.turn for one in later}
        sources = tuple(
            replace(one, session="") if recurring_failures.is_of_a_failure(one) else one
            for one in record.sightings
            if one.turn not in merged
        )
        record = replace(record, sightings=sources)
        before, after = _sessions(db, record, since, before=True), _sessions(db, record, since)
        rest = [one for one in (*later, *earlier) if one.turn not in merged]
        alike = [Repeat(x.turn, x.session, x.at, x.title) for x in later if x.turn in merged]
        alike += _alike(home, db, record, rest)
    repeats = [one for one in alike if one.same]
    counted = before | after

    def rate(sessions: set[str]) -> MistakeRate:
        return MistakeRate(sum(one.session in sessions for one in repeats), len(sessions))

    return Recurrence(
        len(carried),
        rate(before),
        rate(after & set(carried)),
        rate(after - set(carried)),
        tuple(one for one in alike if one.same is None and one.session in counted),
    )


def ask_second_opinion(home: Home, model: Model) -> int:
    """About a few unjudged mistakes, those since each clause first. Returns how many."""
    asked = 0
    for record in confirmed(home).values():
        waiting = outcome(home, record).unjudged if record.state is EntryState.CLAUSE else ()
        with findings_db(home, same_mistake.SCHEMA) as db:
            said, visible = same_mistake.said_of(home, db, record), Visible(home, db)
            for turn in (one.turn for one in waiting if one.turn not in said):
                if asked == _ASKED_A_NIGHT or model.calls >= model.settings.max_calls:
                    return asked
                require_qualified(model)
                asked += same_mistake.ask_model(db, model, visible, record, turn)
    return asked


def concerns(home: Home, records: Sequence[Confirmed]) -> dict[str, Concern]:
    """By ref: clauses whose mistake came back, or that are never carried, since last kept."""
    clauses = [record for record in records if record.state is EntryState.CLAUSE]
    if not (clauses and home.history_db.exists()):
        return {}
    kept, found = last_kept(home), {}
    starts = {one.ref: max(one.since, kept.get(one.ref, one.since)) for one in clauses}
    with findings_db(home, carry_log.SCHEMA, same_mistake.SCHEMA) as db:
        for project in {record.ledger_id.project for record in clauses}:
            ours = [record for record in clauses if record.ledger_id.project == project]
            earliest = clock.stamp(min(starts[record.ref] for record in ours))
            recent = past_tasks.mistakes(home, db, project, SESSIONS_EACH_SIDE, after=earliest)
            for record in ours:
                if concern := _concern(home, db, record, starts[record.ref], recent):
                    found[record.ref] = concern
    return found


def _concern(
    home: Home,
    db: sqlite3.Connection,
    record: Confirmed,
    start: datetime,
    recent: Sequence[past_tasks.Mistake],
) -> Concern | None:
    since, horizon = clock.stamp(start), clock.stamp(clock.horizon())
    later = [mistake for mistake in recent if since <= mistake.at <= horizon]
    alike = _alike(home, db, record, later)
    carried = set(carry_log.carried_into(db, record.ref))
    if repeats := tuple(one for one in alike if one.same and since <= one.at <= horizon):
        where = {one.session for one in repeats}
        told = "although the agent was told" if where & carried else "where the agent was not told"
        reason = f"came back {count(len(repeats), 'time')}, {told}"
        return Concern(reason, repeats, len(where) == 1 and not where & carried)
    sessions = _sessions(db, record, since)
    if len(sessions) >= UNUSED_AFTER and not sessions & carried:
        young = clock.now() - start < UNUSED_FOR
        return Concern(f"never carried in {len(sessions)} sessions", slight=young)
    return None


def _alike(
    home: Home, db: sqlite3.Connection, record: Confirmed, mistakes: Sequence[past_tasks.Mistake]
) -> Iterator[Repeat]:
    clause = Clause(record.ref, record.label, record.lesson, record.cues)
    matcher = past_tasks.by_its_own_fit(clause)
    said = same_mistake.said_of(home, db, record) if mistakes else {}
    for one in mistakes:
        if one.session in record.sessions:
            continue
        if one.turn in said or one.repeats(matcher, record.sightings):
            yield Repeat(one.turn, one.session, one.at, one.title, said.get(one.turn))
    # The very same error needs nobody's word.
    shapes = {one.shape for one in record.sightings}
    failed = recurring_failures.with_shapes(db, record.ledger_id.project, shapes)
    yield from (x for x in (Repeat(*one) for one in failed) if x.session not in record.sessions)


def _sessions(
    db: sqlite3.Connection, record: Confirmed, since: str, *, before: bool = False
) -> set[str]:
    project = record.ledger_id.project
    return latest_sessions(db, project, since, SESSIONS_EACH_SIDE, before=before) - record.sessions
