"""Which episodes are asked about today, which wait, and which are settled."""

from collections import Counter
from datetime import timedelta
from functools import partial
from itertools import islice
from typing import NamedTuple

from muster.base import clock
from muster.base.home import Home
from muster.decisions.record import Answer, latest
from muster.detect.episodes.episode import Episode, Filter, newest_first
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, findings_db
from muster.detect.opinion.stored import Stance, stances
from muster.detect.sample import Sample
from muster.triage.ranking import RankedEpisode, rank
from muster.triage.shared_errors import joined
from muster.triage.silences import is_silenced, silences
from muster.triage.verdicts import FLAGS, verdicts

A_DAY = 10
A_WEEK = {"old": 5, "seen to": 3}
"""Claims from old logs, and objections that the agent then met. The person was there, and has
moved on."""

RANKED = 1000
"""Only the newest are put in order, by the answers on them, so that a key costs the same in any
history."""


class ClaimQueue(NamedTuple):
    today: list[RankedEpisode]
    waiting: list[RankedEpisode]
    """All that are open, today's included."""
    settled: list[RankedEpisode]
    answers: dict[str, str]
    """By episode: "false", "fine" or "unsure"."""
    looked_at: int


def claim_queue(home: Home, wanted: Filter | None) -> ClaimQueue:
    """Only a filter finds the silenced."""
    given = latest(home, "claim")
    with findings_db(home) as db:
        sample, silenced = Sample(home, db), silences(home)
        noisy = {name for name in FLAGS if sample.precision(name).too_noisy}
        hidden = partial(is_silenced, keys=silenced)
        shown = (
            x for x in newest_first(db, None) if not hidden(x) or any(t in given for t in x.turns)
        )
        recent = list(islice(shown, RANKED if given or sample.labels or not wanted else 0))
        newest = list(islice(newest_first(db, wanted), RANKED)) if wanted else recent
        said = verdicts({*recent, *newest} if wanted else recent, given, sample.labels)
        answers, judged = said.answers, [x for x in recent if x.id in said.right]
        cards = joined(newest)
        asked = MODEL_REFUTED in sample.versions
        views = stances(db, ((x.id, x.turns) for x in (*judged, *cards))) if asked else {}
    if MODEL_REFUTED in noisy:  # its word then counts for nothing, but its findings stay marked
        views = {key: stance for key, stance in views.items() if stance is Stance.ALONE}
    midnight = clock.midnight()
    room = A_DAY - sum(answer.at >= midnight for answer in given.values())
    kinds = [(views.get(x.id, x.ground), said.right[x.id]) for x in judged]
    order = rank(cards, kinds, views)
    waiting = [x for x in order if x.episode.id not in answers and not hidden(x.episode)]
    settled = [x for x in order if x.episode.id in answers or hidden(x.episode)]
    settled.sort(key=lambda ranked: _answered_at(ranked.episode, given), reverse=True)
    week = (midnight - timedelta(days=6)).timestamp()
    taken = Counter(_backlog(x) for x in settled if _answered_at(x.episode, given) >= week)
    today = []
    for ranked in (x for x in waiting if x.sure and x.fresh and _flags(x) - noisy):
        taken[backlog := _backlog(ranked)] += 1
        if not backlog or taken[backlog] <= A_WEEK[backlog]:
            today.append(ranked)
    return ClaimQueue(today[: max(room, 0)], waiting, settled, answers, len(newest))


def _backlog(ranked: RankedEpisode) -> str:
    """Its key in `A_WEEK`, if it has one."""
    if not ranked.recent:
        return "old"
    episode = ranked.episode
    only_objected = (ranked.stance or episode.ground) in ("reworked", "objected")
    return "seen to" if only_objected and (episode.fixed_by or episode.planned) else ""


def _flags(ranked: RankedEpisode) -> set[str]:
    if ranked.stance is Stance.ALONE:
        return {MODEL_REFUTED}
    flags = {
        "refuted": ranked.episode.refuted,
        CONTRADICTED: ranked.episode.contradicted,
        MODEL_REFUTED: ranked.stance is Stance.AGREES,
    }
    return {name for name, on in flags.items() if on}


def _answered_at(episode: Episode, given: dict[str, Answer]) -> float:
    return max((given[turn].at.timestamp() for turn in episode.turns if turn in given), default=0)
