"""Entries that are meant to leave a project out, and may not do what the person thinks."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence

from muster.base.home import Home
from muster.history import store
from muster.history.projects import entries_in, matches
from muster.logs.transcript import digest

_MATCHED = "exclusions matched"


def note_matched(db: sqlite3.Connection, entries: Collection[str]) -> None:
    """What an entry kept out is not stored, so nothing else could show that it matched."""
    if entries:
        store.remember(db, _MATCHED, json.dumps(sorted({*_matched(db), *map(digest, entries)})))


def doubts(home: Home, setting: str, typed: Sequence[str]) -> Iterator[str]:
    """A line for each entry that holds several names, or that has matched no project."""
    if not typed or not home.history_db.exists():
        return
    with store.history_db(home) as db:
        matched = _matched(db)
        stored = {(one.project, one.folder) for one in store.sessions(db)}

    def is_known(name: str) -> bool:
        return digest(name) in matched or any(matches(name, *project) for project in stored)

    for entry in typed:
        if is_known(entry):
            continue
        if names := entries_in([entry])[1:]:
            listed = json.dumps(names, ensure_ascii=False)
            yield f'{setting}: "{entry}" was read as a list. Write it as {listed}'
        for name in names or [entry]:
            if not is_known(name):
                yield f'{setting}: "{name}" matches no project so far, so it leaves nothing out'


def _matched(db: sqlite3.Connection) -> set[str]:
    return set(json.loads(store.recall(db, _MATCHED) or "[]"))
