"""Which episodes are asked about today, which wait, and which are settled."""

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
PAST_A_WEEK = 5
"""Of those that are over: the person was there, and has moved on."""
_PLAIN_OBJECTIONS = ("reworked", "objected")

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
    past_done = sum(_is_past(x) and _answered_at(x.episode, given) >= week for x in settled)
    due = [x for x in waiting if x.sure and x.fresh and _flags(x) - noisy]
    past = [x for x in due if _is_past(x)][: max(PAST_A_WEEK - past_done, 0)]
    today = [x for x in due if x in past or not _is_past(x)][: max(room, 0)]
    return ClaimQueue(today, waiting, settled, answers, len(newest))


def _is_past(ranked: RankedEpisode) -> bool:
    """From an old log, or ordinary give and take: the person objected, and it was seen to."""
    episode = ranked.episode
    seen_to, kind = bool(episode.fixed_by or episode.planned), ranked.stance or episode.ground
    return not ranked.recent or (seen_to and kind in _PLAIN_OBJECTIONS)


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
