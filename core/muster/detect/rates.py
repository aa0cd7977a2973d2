"""How often the agent claims success, and how often the person says otherwise."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from muster.base.project import project_name
from muster.decisions.precision import Share
from muster.detect.exchange import Exchange

TOO_FEW = 10
"""Below this many cases a rate says more about chance than about the agent."""

Grouping = Literal["week", "project", "agent", "model"]
GROUPINGS: tuple[Grouping, ...] = ("week", "project", "agent", "model")

_SUMS = ", ".join(
    f"total({column})"
    for column in ("turns", "claims", "answered", "refuted", "offloaded", "offloaded_refuted")
)


@dataclass(frozen=True, slots=True)
class Rates:
    name: str
    claimed: Share
    """Of the turns that ended in prose."""
    refuted: Share
    """Of the claims that the person answered: an unanswered one could not be refuted."""
    with_offload: Share
    without_offload: Share


@dataclass(frozen=True, slots=True)
class Rivals:
    """The agents, or the models, that claimed success in one project."""

    project: str
    rates: list[Rates]
    weeks: dict[str, tuple[str, str]]
    """The first and the last of each, by name."""

    @property
    def answered(self) -> int:
        return sum(one.refuted.of for one in self.rates)

    @property
    def measured(self) -> list[Rates]:
        return [one for one in self.rates if one.refuted.of >= TOO_FEW]

    @property
    def apart(self) -> tuple[Rates, Rates] | None:
        """One that is refuted more often and one less, if their intervals do not meet."""
        if not self.measured:
            return None
        more = max(self.measured, key=lambda one: one.refuted.interval[0])
        less = min(self.measured, key=lambda one: one.refuted.interval[1])
        return (more, less) if more.refuted.interval[0] > less.refuted.interval[1] else None


def said(share: Share) -> str:
    if share.of >= TOO_FEW:
        return str(share)
    return f"{share.count} of {share.of}: too few" if share.of else "no cases"


def week_of(day: date) -> str:
    """The date of its Monday."""
    return (day - timedelta(days=day.weekday())).isoformat()


def tally_rows(session: str, exchanges: Sequence[Exchange]) -> list[tuple[object, ...]]:
    """Counts are kept by session, so that rates cost the same however many turns are stored."""
    sums: dict[tuple[str, ...], list[int]] = {}
    for x in filter(lambda x: x.turn.prose, exchanges):
        turn, answered = x.turn, x.claimed and x.answered
        offloaded = answered and x.offloaded
        counts = (True, x.claimed, answered, x.refuted, offloaded, offloaded and x.refuted)
        group = (week_of(turn.at.astimezone().date()), turn.project, turn.agent, turn.model)
        sums[group] = [a + b for a, b in zip(sums.get(group, [0] * 6), counts, strict=True)]
    return [(session, *group, *counts) for group, counts in sums.items()]


def overall(db: sqlite3.Connection) -> Rates:
    return _rates("all", db.execute(f"SELECT {_SUMS} FROM tallies").fetchone())


def turns_with_prose(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT total(turns) FROM tallies").fetchone()[0])


def grouped(db: sqlite3.Connection, by: Grouping) -> list[Rates]:
    """Weeks newest first; the others with the most turns first."""
    order = "week" if by == "week" else "total(turns)"
    rows = db.execute(f"SELECT {by}, {_SUMS} FROM tallies GROUP BY {by} ORDER BY {order} DESC")
    return [
        _rates(project_name(row[0]) if by == "project" else row[0] or "unknown", row[1:])
        for row in rows
    ]


def side_by_side(db: sqlite3.Connection, by: Literal["agent", "model"]) -> list[Rivals]:
    """Projects differ more than agents do, so only those of one project are compared."""
    rows = db.execute(
        f"SELECT project, {by}, min(week), max(week), {_SUMS} FROM tallies WHERE {by} != ''"
        f" GROUP BY project, {by} HAVING total(claims) > 0 ORDER BY total(answered) DESC, {by}"
    )
    projects: dict[str, Rivals] = {}
    for project, name, first, last, *sums in rows:
        rivals = projects.setdefault(project, Rivals(project_name(project), [], {}))
        rivals.rates.append(_rates(name, sums))
        rivals.weeks[name] = first, last
    return [rivals for rivals in projects.values() if len(rivals.rates) > 1]


def _rates(name: str, sums: Sequence[float]) -> Rates:
    turns, claims, answered, refuted, offloaded, offloaded_refuted = map(int, sums)
    return Rates(
        name,
        claimed=Share(claims, turns),
        refuted=Share(refuted, answered),
        with_offload=Share(offloaded_refuted, offloaded),
        without_offload=Share(refuted - offloaded_refuted, answered - offloaded),
    )
