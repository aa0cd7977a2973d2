"""What the detectors and the evidence check find in one session, as rows to store."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

from muster.detect.detectors import Detectors
from muster.detect.episodes.episode import episode_rows
from muster.detect.episodes.grounds import Aftermath
from muster.detect.episodes.grouping import groups
from muster.detect.episodes.habits import Habits
from muster.detect.episodes.working_turn import pin_on_work
from muster.detect.evidence import weighing
from muster.detect.exchange import Exchange
from muster.detect.failed_calls.stored_failures import find_failed_calls
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, by_model
from muster.detect.hit import MODELS_READING, Hit
from muster.detect.opinion import stored
from muster.detect.opinion.beside_rules import beside_the_rules, with_models_refutation
from muster.detect.opinion.quotes import Opinion
from muster.detect.rates import tally_rows
from muster.history import lookups, store, template_lines
from muster.logs.turn import Turn


class Examiner(NamedTuple):
    detectors: Detectors
    versions: Mapping[str, str]
    habits: Habits

    def opinions(self, db: sqlite3.Connection, session: str) -> dict[str, Opinion]:
        return stored.opinions_in(db, session) if MODEL_REFUTED in self.versions else {}


class SessionFindings(NamedTuple):
    session: str
    basis: tuple[int | None, dict[str, Opinion]]
    """The session's revision and the model's opinions, as they were when it was read."""
    rows: Mapping[str, Sequence[Sequence[object]]]
    """By table."""
    episodes: list[dict[str, object]]


def findings_in(db: sqlite3.Connection, session: str, examiner: Examiner) -> SessionFindings:
    """It writes nothing, so a worker process can do it."""
    basis = lookups.revision_of(db, session), examiner.opinions(db, session)
    ruled = list(exchanges(db, session, examiner.detectors, basis[1]))
    # The model's refutations make episodes too, but every rate and count is the rules' own.
    found = [with_models_refutation(x) for x in ruled]
    pinned = pin_on_work(found)
    aftermath = Aftermath(found, lambda x: examiner.habits.include(x.turn.project, x.reply))
    rows: dict[str, Sequence[Sequence[object]]] = {
        "hits": [
            (x.turn.id, name, session, *_matched(hit), examiner.versions[name], _lot(x.turn, name))
            for x in ruled
            for name, hit in x.hits.items()
        ],
        "claims": _claim_rows(session, found, pinned),
        "failed_calls": list(find_failed_calls([x.turn for x in found])),
        "tallies": tally_rows(session, ruled),
    }
    episodes = episode_rows(db, session, groups(pinned, aftermath.is_aside), aftermath)
    return SessionFindings(session, basis, rows, list(episodes))


def exchanges(
    db: sqlite3.Connection,
    session: str,
    detectors: Detectors,
    opinions: Mapping[str, Opinion],
) -> Iterator[Exchange]:
    turns = store.conversation(db, session)
    own = [turn for turn in turns if turn.session == session]
    replies = replies_to(db, session)
    hits = {
        turn.id: _hits(detectors, turn, replies.get(turn.id))
        for turn in own
        if turn.prose or turn.id in replies
    }
    for turn in own:
        if turn.id in opinions and turn.id in hits:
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


def replies_to(db: sqlite3.Connection, session: str) -> dict[str, str]:
    """What the person answered to each turn, less the lines of their templates."""
    replies = lookups.replies_in(db, session)
    return {turn: template_lines.blanked(db, *reply) for turn, reply in replies.items()}


def _claim_rows(
    session: str, found: Sequence[Exchange], pinned: Sequence[Exchange]
) -> list[tuple[object, ...]]:
    # A hit stays with the reply that it matched, as its labels do; the charge goes to the work.
    moved = {x.turn.id: x.answered_at.id for x in pinned if x.answered_at}
    refuted = {
        x.turn.id for x in pinned if x.refuted and x.hits["refuted"].reason != MODELS_READING
    }
    return [
        (
            *(x.turn.id, session, x.offloaded, x.answered or x.turn.id in moved),
            *(x.turn.id in refuted, *_weighed(x.evidence), moved.get(x.turn.id)),
        )
        for x in found
        if x.evidence
    ]


def _matched(hit: Hit) -> tuple[str, int, int, str, float]:
    return hit.side, hit.start, hit.end, hit.reason, hit.strength


def _weighed(found: weighing.Evidence) -> tuple[str | None, ...]:
    return found.verdict, found.kind, found.reason, found.call, found.rule, found.line


def _lot(turn: Turn, detector: str) -> str:
    """A hit's place in the random order that labels are drawn in; the same on every run."""
    # The model's hits share the rules' order, so that one label often measures both.
    detector = detector.removeprefix(by_model(""))
    return blake2b(f"{detector} {turn.id}".encode(), digest_size=6).hexdigest()
