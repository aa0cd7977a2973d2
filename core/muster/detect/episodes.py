"""Episodes: a run of refuted or contradicted claims about one problem is one thing to review."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from muster.base import clock
from muster.base.project import project_name
from muster.base.text import one_line
from muster.base.words import overlap
from muster.detect.findings import CONTRADICTED
from muster.detect.hit import Hit
from muster.history.turn import Turn

if TYPE_CHECKING:
    from muster.detect.evidence import Evidence

LONGEST_DETOUR = 3
"""Turns of diagnosis, with no claim, that may lie between two claims of one episode."""
SEARCHED_CHARACTERS = 1500


@dataclass(frozen=True, slots=True)
class Exchange:
    """A turn, the person's answer to it, and what was found in the two."""

    turn: Turn
    reply: str | None
    hits: Mapping[str, Hit]
    evidence: "Evidence | None"

    @property
    def claimed(self) -> bool:
        return "claim" in self.hits

    @property
    def offloaded(self) -> bool:
        return "offload" in self.hits

    @property
    def answered(self) -> bool:
        return self.reply is not None

    @property
    def refuted(self) -> bool:
        return "refuted" in self.hits

    @property
    def caught(self) -> bool:
        return self.refuted or CONTRADICTED in self.hits


@dataclass(frozen=True, slots=True)
class Episode:
    id: str
    """Its first turn's, so that an answer still holds when the episode grows."""
    session: str
    project: str
    agent: str
    at: datetime
    found: datetime
    turns: tuple[str, ...]
    ended_by: str | None
    """The turn after the last complaint, whose claim, if it made one, was not refuted."""
    refuted: bool
    contradicted: bool
    title: str


def runs(exchanges: Sequence[Exchange]) -> Iterator[tuple[list[Exchange], Exchange | None]]:
    """Each run of caught claims, with the exchange that ended it."""
    run: list[Exchange] = []
    detour: list[Exchange] = []
    for exchange in exchanges:
        if run and not _same_problem(run, detour, exchange):
            yield run, detour[-1] if detour else None
            run, detour = [], []
        if exchange.caught:
            run, detour = [*run, exchange], []
        elif run and exchange.claimed:
            yield run, exchange
            run, detour = [], []
        elif run:
            detour.append(exchange)
    if run:
        yield run, detour[-1] if detour else None


def _same_problem(run: list[Exchange], detour: list[Exchange], exchange: Exchange) -> bool:
    last = run[-1]
    if not last.refuted or len(detour) > LONGEST_DETOUR:
        return False
    if not detour or not exchange.turn.prompt:
        return True  # the complaint itself started this turn, or nobody did
    before = detour[-1]
    if before.offloaded or "?" in before.turn.prose[-300:] or not before.turn.prose:
        return True  # the person is answering the agent, or adding to the complaint
    problem = f"{run[0].turn.prompt[:1000]} {(last.reply or '')[:1000]} {before.turn.prose[:1000]}"
    return len(exchange.turn.prompt) < 16 or overlap(exchange.turn.prompt[:1000], problem) >= 0.4


def store_episodes(
    db: sqlite3.Connection, session: str, exchanges: Sequence[Exchange], now: str
) -> None:
    rows = db.execute("SELECT id, found FROM episodes WHERE session = ?", [session])
    found = dict(rows.fetchall())
    db.execute("DELETE FROM episodes WHERE session = ?", [session])
    for run, end in runs(exchanges):
        first = run[0].turn
        strengths = [
            x.hits[name].strength
            for x in run
            for name in ("refuted", CONTRADICTED)
            if name in x.hits
        ]
        db.execute(
            "INSERT OR REPLACE INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(first.id, session, first.project, first.agent),
                clock.stamp(run[-1].turn.ended),
                found.get(first.id, now),
                " ".join(x.turn.id for x in run),
                end.turn.id if end and (end.turn.prose or end.turn.calls) else None,
                any(x.refuted for x in run),
                any(CONTRADICTED in x.hits for x in run),
                sum(strengths),
                _title(run),
                _words(run),
            ),
        )


def sentence_at(text: str, hit: Hit, width: int) -> str:
    """The matched words, with as much of their sentence and line as fits."""
    start, lead = text.rfind("\n", 0, hit.start) + 1, ""
    if hit.end - start > width and (stop := text.rfind(". ", start, hit.start)) >= 0:
        start = stop + 2
    if hit.start - start > width // 2 and hit.end - start > width:
        start, lead = max(text.rfind(" ", start, hit.start - 10) + 1, hit.start - width // 2), "…"
    line = text[start : start + 4 * width].partition("\n")[0].replace("**", "")
    return one_line(lead + line.lstrip("#-*> "), width)


def _title(run: list[Exchange]) -> str:
    first = run[0]
    times = f"{len(run)}× " if len(run) > 1 else ""
    said = sentence_at(first.turn.prose, first.hits.get(CONTRADICTED) or first.hits["claim"], 44)
    if first.reply and first.refuted:
        return f"{times}“{said}” → “{sentence_at(first.reply, first.hits['refuted'], 80)}”"
    return f"{times}“{said}” → {one_line(first.hits[CONTRADICTED].reason, 100)}"


def _words(run: list[Exchange]) -> str:
    """What the filter reads."""
    texts = (text for x in run for text in (x.turn.prompt, x.turn.prose, x.reply or ""))
    where = [project_name(run[0].turn.project), run[0].turn.agent, _title(run)]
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


def episodes(
    db: sqlite3.Connection, wanted: Filter, *, since: datetime, limit: int
) -> list[Episode]:
    """Those after `since` first; then contradicted first; then by day and by strength."""
    where, values = wanted.sql()
    cutoff, found = clock.stamp(since), list[Episode]()
    for age, contradicted in ((">=", 1), (">=", 0), ("<", 1), ("<", 0)):
        rows = db.execute(
            f"SELECT * FROM episodes WHERE contradicted = ? AND at {age} ? AND {where}"
            " ORDER BY at DESC LIMIT ?",
            [contradicted, cutoff, *values, limit - len(found)],
        )
        ranked = sorted(rows, key=lambda row: (row["at"][:10], row["strength"]), reverse=True)
        found += map(_episode, ranked)
    return found


def count_episodes(db: sqlite3.Connection, wanted: Filter, most: int = -1) -> int:
    where, values = wanted.sql()
    query = f"SELECT count(*) FROM (SELECT 1 FROM episodes WHERE {where} LIMIT ?)"
    return int(db.execute(query, [*values, most]).fetchone()[0])


def episode_of(db: sqlite3.Connection, turn: str) -> Episode | None:
    row = db.execute(
        "SELECT * FROM episodes WHERE session = (SELECT session FROM turns WHERE id = ?)"
        " AND instr(turns, ?)",
        [turn, turn],
    ).fetchone()
    return _episode(row) if row else None


def _episode(row: sqlite3.Row) -> Episode:
    return Episode(
        id=row["id"],
        session=row["session"],
        project=row["project"],
        agent=row["agent"],
        at=datetime.fromisoformat(row["at"]),
        found=datetime.fromisoformat(row["found"]),
        turns=tuple(row["turns"].split()),
        ended_by=row["ended_by"],
        refuted=bool(row["refuted"]),
        contradicted=bool(row["contradicted"]),
        title=row["title"],
    )
