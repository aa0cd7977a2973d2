"""Passing the person's judgements on, from the turns of a lossy log to those of the full one."""

import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import replace

from muster.base.database import writing
from muster.base.home import Home
from muster.decisions.precision import label_id
from muster.decisions.record import Answer, decide, latest
from muster.history import replaced_turns


def pass_on_judgements(home: Home, db: sqlite3.Connection) -> None:
    """Safe to interrupt: a turn that has a judgement is not given another."""
    heirs = replaced_turns.find_heirs(db)
    if answers := [*_verdicts(home, heirs), *_labels(home, heirs)]:
        decide(home, "Moved judgements to a full log's turns", *answers, by_person=False)
    with writing(db):
        replaced_turns.settle(db, heirs)


def _verdicts(home: Home, heirs: Mapping[str, str]) -> Iterator[Answer]:
    given = latest(home, "claim")
    for turn, verdict in given.items():
        if turn in heirs and heirs[turn] not in given:
            yield replace(verdict, item=heirs[turn])


def _labels(home: Home, heirs: Mapping[str, str]) -> Iterator[Answer]:
    given = latest(home, "label")
    for label in given.values():
        heir = heirs.get(label.detail["turn"])
        if heir and (item := label_id(label.detail["detector"], heir)) not in given:
            yield replace(label, item=item, detail={**label.detail, "turn": heir})
            yield replace(label, detail={**label.detail, "drawn": False})  # or it would count twice
