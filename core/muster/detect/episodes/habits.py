"""Prompts that a person opens sessions with, where there is no claim yet to refute."""

import sqlite3
from collections import Counter

from muster.base.words import words
from muster.detect.exchange import Exchange
from muster.history.lookups import openings

OPENINGS = 3
LONGEST = 300


class Habits:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._openings: dict[str, Counter[tuple[str, ...]]] = {}

    def is_habit(self, exchange: Exchange) -> bool:
        reply, project = exchange.reply or "", exchange.turn.project
        if len(reply) > LONGEST:
            return False
        if project not in self._openings:
            prompts = openings(self._db, project, LONGEST)
            self._openings[project] = Counter(tuple(words(prompt)) for prompt in prompts)
        return self._openings[project][tuple(words(reply))] >= OPENINGS
