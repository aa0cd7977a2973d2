"""Running the detectors and the evidence check over stored turns, a session at a time."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import blake2b

from muster.base.code_version import code_version
from muster.base.database import writing
from muster.base.home import Home
from muster.detect.detectors import Detectors, load_detectors
from muster.detect.episodes import episode
from muster.detect.episodes.grounds import Aftermath
from muster.detect.episodes.grouping import groups
from muster.detect.episodes.habits import Habits
from muster.detect.episodes.working_turn import pin_on_work
from muster.detect.evidence import weighing
from muster.detect.exchange import Exchange
from muster.detect.failed_calls.stored_failures import store_failed_calls
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, by_model, findings_db
from muster.detect.hit import MODELS_READING, Hit
from muster.detect.opinion import consent, stored
from muster.detect.opinion.beside_rules import beside_the_rules, with_models_refutation
from muster.detect.opinion.quotes import SIDES, Opinion
from muster.detect.rates import store_tallies
from muster.history import lookups, store, template_lines
from muster.logs.turn import Turn

SESSIONS_A_COMMIT = 50


def scan(home: Home, progress: Callable[[int, int], None] | None = None) -> None:
    """Scan the sessions that changed, or all if a detector or the code did. Safe to interrupt."""
    detectors = load_detectors(home)
    versions = {name: detectors.version(name) for name in detectors.names}
    versions[CONTRADICTED] = detectors.evidence_version()
    questions = {name: detectors.question(name) for name in detectors.names}
    questions[CONTRADICTED] = "Do the tool calls show that this claim was wrong?"
    if consent.is_on(home):
        for name in SIDES:
            versions[by_model(name)], questions[by_model(name)] = "model", questions[name]
    # Kept beside the hits, so that the review can name their detectors without loading them.
    described = json.dumps(
        {"versions": versions, "questions": questions, "code": code_version(__name__)}
    )
    with findings_db(home) as db:
        if store.recall(db, "findings.detectors") != described:
            with writing(db):
                store.remember(db, "findings.detectors", described)
                store.remember(db, "findings.revision", 0)
        template_lines.count(db)
        changed = lookups.session_revisions(db, int(store.recall(db, "findings.revision") or 0))
        habits = Habits(db)
        for start in range(0, len(changed), SESSIONS_A_COMMIT):
            end = start + SESSIONS_A_COMMIT
            batch, rest = changed[start:end], changed[end : end + 1]
            with writing(db):
                for session, _ in batch:
                    _scan_session(db, session, detectors, versions, habits)
                # Sessions can share a revision, so stop short of one that is half done.
                reached = rest[0][1] - 1 if rest else batch[-1][1]
                store.remember(db, "findings.revision", reached)
            if progress:
                progress(start + len(batch), len(changed))
        for session in stored.unscanned_sessions(db) if MODEL_REFUTED in versions else ():
            with writing(db):
                _scan_session(db, session, detectors, versions, habits)


def _scan_session(
    db: sqlite3.Connection,
    session: str,
    detectors: Detectors,
    versions: dict[str, str],
    habits: Habits,
) -> None:
    opinions = stored.take_for_scan(db, session) if MODEL_REFUTED in versions else {}
    _store(db, session, list(exchanges(db, session, detectors, opinions)), versions, habits)


def exchanges(
    db: sqlite3.Connection,
    session: str,
    detectors: Detectors,
    opinions: Mapping[str, Opinion] | None = None,
) -> Iterator[Exchange]:
    turns = store.conversation(db, session)
    own = [turn for turn in turns if turn.session == session]
    replies = _replies(db, session)
    hits = {
        turn.id: _hits(detectors, turn, replies.get(turn.id))
        for turn in own
        if turn.prose or turn.id in replies
    }
    for turn in own:
        if opinions and turn.id in opinions and turn.id in hits:
            said = opinions[turn.id].hits.values()
            kept = detectors.not_excluded(said, turn.prose, replies.get(turn.id))
            hits[turn.id] |= beside_the_rules(kept, hits[turn.id])
    claimed = {turn for turn, found in hits.items() if "claim" in found or MODEL_REFUTED in found}
    weighed = weighing.weigh(turns, claimed) if claimed else {}
    for turn in own:
        found, verdict = hits.get(turn.id, {}), weighed.get(turn.id)
        if verdict and verdict.verdict is weighing.Verdict.CONTRADICTED and "claim" in found:
            hit = Hit(CONTRADICTED, "prose", verdict.start, verdict.end, verdict.reason, 1.0)
            found[CONTRADICTED] = hit
        yield Exchange(turn, replies.get(turn.id), found, verdict)


def _hits(detectors: Detectors, turn: Turn, reply: str | None) -> dict[str, Hit]:
    """A reply's first words weigh most, so a blanked preamble must not stand before them."""
    blank = len(reply) - len(reply.lstrip()) if reply else 0
    hits = detectors.run(turn.prose, reply and reply.strip(), turn.prompt)
    return {
        hit.detector: hit
        if hit.side == "prose"
        else hit._replace(start=hit.start + blank, end=hit.end + blank)
        for hit in hits
    }


def _replies(db: sqlite3.Connection, session: str) -> dict[str, str]:
    """What the person answered to each turn, less the lines of their templates."""
    replies = lookups.replies_in(db, session)
    return {turn: template_lines.blanked(db, *reply) for turn, reply in replies.items()}


def _store(
    db: sqlite3.Connection,
    session: str,
    found: Sequence[Exchange],
    versions: dict[str, str],
    habits: Habits,
) -> None:
    for table in ("hits", "claims"):
        db.execute(f"DELETE FROM {table} WHERE session = ?", [session])
    db.executemany(
        "INSERT OR REPLACE INTO hits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (x.turn.id, name, session, *_matched(hit), versions[name], _lot(x.turn, name))
            for x in found
            for name, hit in x.hits.items()
        ],
    )
    # The model's refutations make episodes too, but every rate and count is the rules' own.
    ruled, found = found, [with_models_refutation(x) for x in found]
    pinned = pin_on_work(found)
    # A hit stays with the reply that it matched, as its labels do; the charge goes to the work.
    moved = {x.turn.id: x.answered_at.id for x in pinned if x.answered_at}
    refuted = {
        x.turn.id for x in pinned if x.refuted and x.hits["refuted"].reason != MODELS_READING
    }
    db.executemany(
        "INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                *(x.turn.id, session, x.offloaded, x.answered or x.turn.id in moved),
                *(x.turn.id in refuted, *_weighed(x.evidence), moved.get(x.turn.id)),
            )
            for x in found
            if x.evidence
        ],
    )
    store_failed_calls(db, session, [x.turn for x in found])
    aftermath = Aftermath(found, habits.is_habit)
    episode.store_episodes(db, session, groups(pinned, aftermath.is_aside), aftermath)
    store_tallies(db, session, ruled)


def _matched(hit: Hit) -> tuple[str, int, int, str, float]:
    return hit.side, hit.start, hit.end, hit.reason, hit.strength


def _weighed(found: weighing.Evidence) -> tuple[str | None, ...]:
    return found.verdict, found.kind, found.reason, found.call, found.rule, found.line


def _lot(turn: Turn, detector: str) -> str:
    """A hit's place in the random order that labels are drawn in; the same on every run."""
    # The model's hits share the rules' order, so that one label often measures both.
    detector = detector.removeprefix(by_model(""))
    return blake2b(f"{detector} {turn.id}".encode(), digest_size=6).hexdigest()
