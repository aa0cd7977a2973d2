"""Prompts that a person opens sessions with, where there is no claim yet to refute."""

import sqlite3
from collections import Counter

from muster.base.words import words
from muster.detect.exchange import Exchange

OPENINGS = 3
LONGEST = 300

_OPENINGS = f"""
    SELECT t.prompt FROM sessions s CROSS JOIN turns t ON t.session = s.session AND t.position = 1
    WHERE s.project = ? AND t.previous IS NULL AND length(t.prompt) <= {LONGEST}
"""


class Habits:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._openings: dict[str, Counter[tuple[str, ...]]] = {}

    def is_habit(self, exchange: Exchange) -> bool:
        reply, project = exchange.reply or "", exchange.turn.project
        if len(reply) > LONGEST:
            return False
        if project not in self._openings:
            rows = self._db.execute(_OPENINGS, [project])
            self._openings[project] = Counter(tuple(words(prompt)) for (prompt,) in rows)
        return self._openings[project][tuple(words(reply))] >= OPENINGS
