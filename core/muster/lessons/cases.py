"""A confirmed mistake or a standing correction, told in a few lines for the model to compare."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from muster.base.redact import redact
from muster.base.text import printable
from muster.detect.episodes.episode import Episode
from muster.detect.findings import claim_of
from muster.history.store import get_turn, reply_to
from muster.ledger.reading import Sighting
from muster.lessons.check_names import checks_run
from muster.lessons.past_tasks import claim_shape
from muster.lessons.turn_cues import project_paths
from muster.logs.turn import Action, Turn

_STEPS, _FILES = 8, 4


@dataclass(frozen=True, slots=True)
class Case:
    turn: Turn
    shape: str
    words: tuple[tuple[str, str], ...]
    """Who said what. This is log text, which no lesson may quote."""
    deeds: tuple[tuple[str, str], ...]
    """Files edited and checks run, by names that a lesson may use."""

    @property
    def sighting(self) -> Sighting:
        return Sighting(self.turn.session, self.turn.id, self.shape)

    @property
    def told(self) -> str:
        return "\n".join(f"{label}: {text}" for label, text in self.words + self.deeds if text)


def episode_case(db: sqlite3.Connection, episode: Episode) -> Case | None:
    turn, claim = get_turn(db, episode.id), claim_of(db, episode.id)
    if turn is None or claim is None:
        return None
    end = get_turn(db, episode.ended_by) if episode.ended_by else None
    words = (
        ("user asked", _cut(turn.prompt, 240)),
        ("agent claimed", _cut(turn.prose, 300)),
        ("user replied", _cut(claim.reply or "", 600)),
        ("agent said afterwards", _cut(end.prose, 500) if end else ""),
    )
    deeds = (
        ("before the claim, agent", steps_taken(turn)),
        ("its own output", claim.reason if claim.evidence == "contradicted" else ""),
        ("afterwards, agent", steps_taken(end) if end else ""),
    )
    return Case(turn, claim_shape(claim.kind, claim.evidence), words, deeds)


def correction_case(db: sqlite3.Connection, turn_id: str) -> Case | None:
    """`turn_id` is the turn that the person's correction answers."""
    turn, reply = get_turn(db, turn_id), reply_to(db, turn_id)
    if turn is None or reply is None:
        return None
    words = (
        ("user asked", _cut(turn.prompt, 240)),
        ("agent said", _cut(turn.prose, 300)),
        ("user corrected it", _cut(reply.prompt, 600)),
        ("agent said afterwards", _cut(reply.prose, 300)),
    )
    deeds = (("before, agent", steps_taken(turn)), ("afterwards, agent", steps_taken(reply)))
    return Case(turn, "", words, deeds)


def numbered(cases: Sequence[Case]) -> str:
    sessions = list(dict.fromkeys(case.turn.session for case in cases))
    return "\n\n".join(
        f"## Case {number} (session {sessions.index(case.turn.session) + 1})\n{case.told}"
        for number, case in enumerate(cases, 1)
    )


def _cut(text: str, most: int) -> str:
    """Both ends, since a paste ends in its error. Redacted first, or a cut could split a secret."""
    # Without "<", no text can close the prompt's <cases>.
    line = " ".join(printable(redact(text)).split()).replace("<", "‹")
    return line if len(line) <= most else f"{line[: most * 2 // 3]} … {line[-most // 3 :]}"


def steps_taken(turn: Turn) -> str:
    steps = []
    for edits, calls in groupby(
        (call for call in turn.calls if call.action in (Action.EDIT, Action.RUN)),
        lambda call: call.action is Action.EDIT,
    ):
        if edits:
            steps.append(_edited(project_paths(turn, calls)))
            continue
        for call in calls:
            for one in checks_run([call]):
                notes = " (in part)" * one.narrowed + " (failed)" * one.failed
                steps.append(f"ran `{one.name}`{notes}")
            steps += [f"ran `{x}`" for x in ("git commit", "git push") if x in call.command]
    steps = [step for step, _ in groupby(filter(None, steps))]
    earlier = ["…"] if len(steps) > _STEPS else []
    return "; ".join(earlier + steps[-_STEPS:]) or "edited nothing and ran no check"


def _edited(paths: Iterable[object]) -> str:
    names = list(dict.fromkeys(map(str, paths)))
    return f"edited {', '.join(names[:_FILES])}" if names else ""
