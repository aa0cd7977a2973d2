"""Episodes: the refuted or contradicted claims with one root cause are one thing to review."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from muster.base import clock
from muster.base.ids import text_id
from muster.base.project import project_name
from muster.detect.episodes.replies import pasted_error
from muster.detect.exchange import Exchange
from muster.detect.findings import CONTRADICTED
from muster.history.lookups import present_project

if TYPE_CHECKING:
    from muster.detect.episodes.grounds import Aftermath


SEARCHED_CHARACTERS = 1500


class Episode(NamedTuple):
    id: str
    """Its first turn's."""
    project: str
    at: str
    found: str
    """When an import first found it. Both are stamps."""
    turn_ids: str
    times: int
    """How many claims were caught."""
    refuted: bool
    contradicted: bool
    ground: str
    """The kind of finding: a `Ground`, or a contradiction's `Evidence.rule`."""
    strength: float
    """The reply's; 1 where the calls or the reply deny the very check that was claimed."""
    command: str
    """The one that contradicts the claim, in short; empty if none does."""
    fixed_by: str | None
    ended_by: str | None
    """The turn that fixed it, or else the agent's answer to the last complaint."""
    title: str
    error: str = ""
    """Names the error that the person pasted, if the complaint is firm; else empty."""
    planned: bool = False
    """The session ended in a plan, so that a fix would be in another."""

    @property
    def turns(self) -> list[str]:
        return self.turn_ids.split()


class Caught(NamedTuple):
    """An episode in short, with the `kind` and `evidence` of its first claim."""

    id: str
    session: str
    at: str
    title: str
    turn_ids: str
    kind: str
    evidence: str


_SELECT = f"SELECT {', '.join(Episode._fields).replace('turn_ids', 'turns')} FROM episodes"


def episode_rows(
    db: sqlite3.Connection,
    session: str,
    groups: Sequence[Sequence[Exchange]],
    aftermath: "Aftermath",
) -> Iterator[dict[str, object]]:
    """By column. An episode that is stored already keeps the time when it was found."""
    rows = db.execute("SELECT turns, found FROM episodes WHERE session = ?", [session])
    found = {turn: stamp for turns, stamp in rows for turn in turns.split()}
    for group in groups:
        episode = _episode(group, aftermath, found)
        row = episode._asdict() | {"session": session, "agent": group[0].turn.agent}
        row |= {"turns": row.pop("turn_ids"), "words": _words(group, episode.title)}
        yield row


def _episode(group: Sequence[Exchange], aftermath: "Aftermath", found: dict[str, str]) -> Episode:
    first, last = group[0], group[-1]
    turns = list(dict.fromkeys(turn.id for x in group for turn in (x.turn, x.last_turn)))
    ground, best = aftermath.ground(group)
    fix = aftermath.fix(group)
    end = fix or (aftermath.answer(last) if last.refuted else None)
    denied = aftermath.denied_check(best)
    command = best.contradicted and re.search("`[^`]+`", best.hits[CONTRADICTED].reason)
    error = "" if best.contradicted or aftermath.is_aside(best) else pasted_error(best)
    return Episode(
        id=first.turn.id,
        project=first.turn.project,
        at=clock.stamp(last.last_turn.ended),
        found=min((found[turn] for turn in turns if turn in found), default=clock.stamp()),
        turn_ids=" ".join(turns),
        times=len(group),
        refuted=any(x.refuted for x in group),
        contradicted=best.contradicted,
        ground=ground,
        strength=1.0 if denied else best.hits["refuted"].strength,
        command=command[0] if command else "",
        fixed_by=fix.id if fix else None,
        ended_by=end.id if end else None,
        title=aftermath.title(best, len(group)),
        error=error and text_id(re.sub(r"\d+", "0", error)),
        planned=not fix and aftermath.ends_in_a_plan(last),
    )


def _words(group: Sequence[Exchange], title: str) -> str:
    """What the filter reads."""
    texts = (text for x in group for text in (x.turn.prompt, x.turn.prose, x.reply or ""))
    where = [project_name(group[0].turn.project), group[0].turn.agent, title]
    return " ".join([*where, *(text[:SEARCHED_CHARACTERS] for text in texts)]).casefold()


@dataclass(frozen=True, slots=True)
class Filter:
    """Typed text: words that must all occur, `project:NAME` and `agent:NAME`."""

    text: str = ""

    def sql(self) -> tuple[str, list[str]]:
        tests, values = ["1"], []
        for word in self.text.casefold().split()[:20]:
            field, _, value = word.partition(":")
            named = field in ("project", "agent") and ":" in word
            tests.append(f"instr(lower({field}), ?)" if named else "instr(words, ?)")
            values.append((value if named else word).encode(errors="replace").decode())
        return " AND ".join(tests), values


def episodes(db: sqlite3.Connection, wanted: Filter | None = None) -> list[Episode]:
    return list(newest_first(db, wanted))


def newest_first(db: sqlite3.Connection, wanted: Filter | None) -> Iterator[Episode]:
    """An index holds these columns, so only a filter reads the long text."""
    where, values = (wanted or Filter()).sql()
    return map(Episode._make, db.execute(f"{_SELECT} WHERE {where} ORDER BY at DESC", values))


def count_episodes(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM episodes").fetchone()[0])


def episodes_of(db: sqlite3.Connection, turns: Set[str]) -> list[Episode]:
    rows = db.execute(
        f"{_SELECT} WHERE session IN"
        " (SELECT session FROM turn_view WHERE id IN (SELECT value FROM json_each(?)))",
        [json.dumps([*turns])],
    )
    return [x for x in map(Episode._make, rows) if not turns.isdisjoint(x.turns)]


def caught_between(
    db: sqlite3.Connection, project: str, after: str, before: str, most: int
) -> list[Caught]:
    """The latest between two stamps. No project means all of them."""
    rows = db.execute(
        "SELECT e.id, e.session, e.at, e.title, e.turns, c.kind, c.evidence FROM episodes e"
        f" JOIN claims c ON c.turn = e.id WHERE {'project = :project' if project else '1'}"
        " AND e.at >= :after AND e.at < :before ORDER BY e.at DESC LIMIT :most",
        {"project": present_project(db, project), "most": most, "after": after, "before": before},
    )
    return list(map(Caught._make, rows))


def episode_of(db: sqlite3.Connection, turn: str) -> Episode | None:
    return next(iter(episodes_of(db, {turn})), None)
