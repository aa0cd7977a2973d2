"""The rule candidates that the review lists.

Finding them reads thousands of messages, which is too slow for every start. So the cache keeps
which turns they came from, and only those are read until history or the person's answers change.
"""

import json
import sqlite3
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from muster.base.change import write_atomically
from muster.base.code_version import code_version
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.decisions.record import latest
from muster.detect.findings import findings_db
from muster.history.lookups import count_sessions, message_of
from muster.history.store import recall, revision
from muster.lessons.rule_candidates import KIND, RuleCandidate, Saying, candidates, said_in
from muster.lessons.rule_remarks import remarks_in

MOST_READY = 20
MOST_WAITING = 5


def shortlist(home: Home) -> list[RuleCandidate]:
    """Those that are ready, then the latest lasting ones that wait for a second session."""
    if not home.history_db.exists():
        return []
    path = home.cache / "rule-candidates.json"
    with findings_db(home) as db:
        stamp = _stamp(home, db)
        with suppress(OSError, ValueError, LookupError, TypeError):  # missing, stale or damaged
            groups = json.loads(path.read_bytes())[stamp]
            return [RuleCandidate(tuple(_saying(db, *one) for one in group)) for group in groups]
    every = candidates(home)
    listed = [one for one in every if one.state == "ready"][:MOST_READY]
    # Said once, "don't use the cache" is about that task, and reads oddly as a rule.
    waiting = [one for one in every if one.state == "waiting" and one.lasting]
    listed += waiting[:MOST_WAITING]
    _keep(path, stamp, listed)
    return listed


def _stamp(home: Home, db: sqlite3.Connection) -> str:
    sessions = count_sessions(db)
    scanned = recall(db, "findings.revision"), recall(db, "findings.detectors")
    inputs = (code_version(__name__), revision(db), sessions, scanned, sorted(latest(home, KIND)))
    return sha256(repr(inputs).encode()).hexdigest()


def _saying(db: sqlite3.Connection, id: str, turn: str, permanent: bool) -> Saying:
    if (message := message_of(db, turn)) is None:
        raise KeyError(turn)
    remarks = remarks_in(said_in(db, message), permanent=permanent)
    found = [Saying.of(remark, message) for remark in remarks]
    return {saying.id: saying for saying in found}[id]


def _keep(path: Path, stamp: str, listed: list[RuleCandidate]) -> None:
    groups = [[(s.id, s.turn, s.remark.permanent) for s in one.sayings] for one in listed]
    with suppress(MusterError, OSError):  # without it the next start is slower, and just as right
        private_folder(path.parent)
        write_atomically(path, json.dumps({stamp: groups}).encode(), private=True)
