"""The reading: stored exchanges go to the model, newest first and once each."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from time import monotonic

from muster.base.database import writing
from muster.base.home import Home
from muster.base.locks import locked
from muster.base.text import count
from muster.detect.findings import CONTRADICTED, claim_of, findings_db, hits_of
from muster.detect.opinion import stored
from muster.detect.opinion.asking import EXCHANGES_A_CALL, STEERED, ask_about
from muster.detect.opinion.consent import Visible
from muster.detect.opinion.qualifying import require_qualified
from muster.detect.opinion.quotes import Exhibit
from muster.detect.opinion.stored import UnreadExchange
from muster.history import lookups, template_lines
from muster.history.store import get_call, get_turn
from muster.model.client import (
    MAX_FAILURES_IN_A_ROW,
    BadReply,
    Model,
    ModelFailed,
    ModelUnavailable,
)
from muster.model.settings import ModelSettings


@dataclass(slots=True)
class Consulted:
    read: int = 0
    waiting: int = 0
    failure: ModelFailed | None = None
    """The last, if any call failed."""

    def __str__(self) -> str:
        return f"{count(self.read, 'exchange')} read; {self.waiting:,} still to read"


def waiting(home: Home, db: sqlite3.Connection, settings: ModelSettings) -> list[UnreadExchange]:
    visible = Visible(home, db, settings)
    return [one for one in stored.unread(db) if visible.may_see(one.project, one.agent)]


def read_new(home: Home, model: Model, calls: int, seconds: float) -> Consulted:
    """The test if it is due, then at most so many calls, none begun after so many seconds.

    Scan afterwards to apply what was said.
    """
    done, deadline = Consulted(), monotonic() + seconds
    with locked(home, "opinion", wait=0), findings_db(home) as db:
        if not model.settings.second_opinion or not (queue := waiting(home, db, model.settings)):
            return done
        require_qualified(model)
        last_call, failures = min(model.calls + calls, model.settings.max_calls), 0
        for batch in _batches(queue):
            if model.calls >= last_call or monotonic() > deadline:
                break
            try:
                done.read += _read(db, model, batch, working=done.read > 0)
                failures = 0
            except ModelFailed as error:
                done.failure, failures = error, failures + 1
                if isinstance(error, ModelUnavailable) or failures >= MAX_FAILURES_IN_A_ROW:
                    break
        done.waiting = len(queue) - done.read
    return done


def _batches(queue: Sequence[UnreadExchange]) -> Iterator[Sequence[UnreadExchange]]:
    """What keeps failing goes last and in ever smaller calls, until it can spoil only itself."""

    def size(one: UnreadExchange) -> int:
        return EXCHANGES_A_CALL if one.tries < 2 else 4 if one.tries < 4 else 1

    for most, same in groupby(sorted(queue, key=size, reverse=True), size):
        alike = list(same)
        yield from (alike[start : start + most] for start in range(0, len(alike), most))


def _read(
    db: sqlite3.Connection, model: Model, batch: Sequence[UnreadExchange], *, working: bool
) -> int:
    """An exchange is given up only while the model is `working` on others."""
    most = stored.MOST_TRIES - (not working)
    exhibits = {one: exhibit for one in batch if (exhibit := exhibit_of(db, one.turn))}
    if not exhibits:
        return 0
    try:
        opinions = ask_about(model, list(exhibits.values()))
    except BadReply as error:
        with writing(db):
            stored.note_tries(db, exhibits, 2 if error.cause == STEERED else 1, most)
        raise
    with writing(db):
        for one, opinion in zip(exhibits, opinions, strict=True):
            if opinion:
                stored.keep(db, one, opinion, model.name)
            else:
                stored.note_tries(db, [one], 1, most)
    return len(opinions) - opinions.count(None)


def exhibit_of(db: sqlite3.Connection, turn_id: str) -> Exhibit | None:
    """None if the turn has been forgotten."""
    if not (turn := get_turn(db, turn_id)):
        return None
    reply = lookups.replies_in(db, turn.session).get(turn.id)
    words = template_lines.blanked(db, *reply) if reply else ""
    return Exhibit(turn.prose, words, turn.prompt, _cited_call(db, turn.id))


def _cited_call(db: sqlite3.Connection, turn: str) -> str:
    claim = claim_of(db, turn) if CONTRADICTED in hits_of(db, turn) else None
    if not claim or not claim.call or not (call := get_call(db, claim.call)):
        return ""
    ended = call.outcome if call.exit_code is None else f"exit code {call.exit_code}"
    # The deciding line comes last, so that the cut keeps it.
    parts = f"$ {call.command or call.tool}", call.output, claim.line, ended
    return "\n".join(part for part in parts if part)
