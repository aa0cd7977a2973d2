"""Opinions in history.db: one row an exchange, holding places in its text and none of the text."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from muster.base import clock
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, by_model
from muster.detect.hit import STANDING, Hit
from muster.detect.opinion.quotes import Opinion

MOST_TRIES = 6
"""After so many useless replies about one exchange, the rules' word on it stands."""


class UnreadExchange(NamedTuple):
    turn: str
    session: str
    project: str
    agent: str
    at: str
    answered: bool
    tries: int


class Stance(StrEnum):
    """What the model makes of an episode."""

    AGREES = "agrees"
    DISAGREES = "disagrees"
    ALONE = "alone"
    """The rules found nothing there."""


def unread(db: sqlite3.Connection) -> list[UnreadExchange]:
    """Newest first: turns that the person answered, and claims that a call contradicts."""
    rows = db.execute(
        "SELECT t.id, t.session, t.project, t.agent, t.at, EXISTS (SELECT 1 FROM turn_view r"
        "  WHERE r.previous = t.id AND r.origin = 'person' AND r.prompt != '') AS replied,"
        " coalesce(o.tries, 0) FROM turn_view t LEFT JOIN opinions o ON o.turn = t.id"
        " WHERE (replied OR EXISTS (SELECT 1 FROM hits WHERE turn = t.id AND detector = ?))"
        " AND (o.hits IS NULL OR o.answered < replied) AND coalesce(o.tries, 0) < ?"
        " ORDER BY t.at DESC, t.n DESC",
        [CONTRADICTED, MOST_TRIES],
    )
    return list(map(UnreadExchange._make, rows))


def keep(db: sqlite3.Connection, exchange: UnreadExchange, opinion: Opinion, model: str) -> None:
    """Nothing is kept of a turn that was forgotten while the model read it."""
    hits, denied = json.dumps([*opinion.hits.values()]), " ".join(sorted(opinion.denied))
    db.execute(
        "INSERT OR REPLACE INTO opinions SELECT id, session, ?, ?, ?, ?, ?, 0, 0"
        " FROM turn_view WHERE id = ?",
        [model, clock.stamp(), exchange.answered, hits, denied, exchange.turn],
    )


def note_tries(
    db: sqlite3.Connection, exchanges: Iterable[UnreadExchange], tries: int, most: int
) -> None:
    db.executemany(
        "INSERT INTO opinions (turn, session, tries) SELECT id, session, ?1 FROM turn_view"
        " WHERE id = ?2 ON CONFLICT DO UPDATE SET tries = min(tries + ?1, ?3)",
        [(tries, one.turn, most) for one in exchanges],
    )


def count_read(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM opinions WHERE hits IS NOT NULL").fetchone()[0])


def unscanned_sessions(db: sqlite3.Connection) -> list[str]:
    return [x for (x,) in db.execute("SELECT DISTINCT session FROM opinions WHERE scanned = 0")]


def mark_scanned(db: sqlite3.Connection, session: str) -> None:
    db.execute("UPDATE opinions SET scanned = 1 WHERE session = ? AND scanned = 0", [session])


def opinions_in(db: sqlite3.Connection, session: str) -> dict[str, Opinion]:
    """By turn."""
    return _opinions(db, "session = ?", session)


def opinions_of(db: sqlite3.Connection, turns: Collection[str]) -> dict[str, Opinion]:
    return _opinions(db, "turn IN (SELECT value FROM json_each(?))", json.dumps([*turns]))


def _opinions(db: sqlite3.Connection, where: str, value: str) -> dict[str, Opinion]:
    query = f"SELECT turn, hits, denied FROM opinions WHERE {where} AND hits IS NOT NULL"
    return {
        turn: Opinion({hit[0]: Hit(*hit) for hit in json.loads(hits)}, frozenset(denied.split()))
        for turn, hits, denied in db.execute(query, [value])
    }


def stances(db: sqlite3.Connection, episodes: Iterable[tuple[str, list[str]]]) -> dict[str, Stance]:
    """For episodes given as an id and turns. It disagrees only if it denies every finding."""
    turns_of = dict(episodes)
    flags: dict[str, list[tuple[str, bool, bool]]] = {}
    for turn, flag, hits, denied in db.execute(
        "SELECT h.turn, h.detector, coalesce(o.hits, ''), coalesce(o.denied, '') FROM hits h"
        " LEFT JOIN opinions o ON o.turn = h.turn"
        " WHERE h.turn IN (SELECT value FROM json_each(?)) AND h.detector IN (?, ?, ?)",
        [
            json.dumps([turn for turns in turns_of.values() for turn in turns]),
            *("refuted", CONTRADICTED, MODEL_REFUTED),
        ],
    ):
        yes = flag == MODEL_REFUTED or (flag == CONTRADICTED and f'"{CONTRADICTED}"' in hits)
        no = not {flag, "claim"}.isdisjoint(denied.split())
        flags.setdefault(turn, []).append((flag, yes, no))
    found = {}
    for episode, turns in turns_of.items():
        said = [one for turn in turns for one in flags.get(turn, ())]
        if any(yes for _, yes, _ in said):
            alone = all(flag == MODEL_REFUTED for flag, _, _ in said)
            found[episode] = Stance.ALONE if alone else Stance.AGREES
        elif said and all(no for _, _, no in said):
            found[episode] = Stance.DISAGREES
    return found


def standing_corrections(db: sqlite3.Connection) -> dict[str, Hit]:
    """By the turn that was corrected, newest first. Each hit is a place in the reply to it."""
    rows = db.execute(
        "SELECT h.turn, h.detector, h.side, h.start, h.end, h.reason, h.strength FROM hits h"
        " JOIN turn_view t ON t.id = h.turn WHERE h.detector = ? AND h.reason = ?"
        " ORDER BY t.at DESC",
        [by_model("correction"), STANDING],
    )
    return {row[0]: Hit(*row[1:]) for row in rows}
