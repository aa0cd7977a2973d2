"""The order of the claims: how likely a finding is to be right, times what it is worth knowing."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from muster.base import clock
from muster.decisions.precision import Share
from muster.detect.episodes.episode import Episode
from muster.detect.opinion.stored import Stance

SHIPPED = {
    "repeated": 0.9,  # 9 of 9
    "check-fails": 0.85,  # 15 of 17
    "reworked": 0.75,  # 14 of 17
    "objected": 0.7,  # 2 of 4, and 44 of 55 in exchanges without tool calls
    "faint": 0.4,  # 4 of 11
    "discussed": 0.3,  # 1 of 8
    "asked": 0.25,  # 4 of 20
    "buried": 0.25,  # 4 of 22
    "no-work": 0.2,  # 0 of 2
    "reviewed": 0.15,  # 0 of 4
    "disputed": 0.1,  # 0 of 8
    "routine": 0.1,  # a choice
}
"""How often each kind of refutation was right, with small counts pulled towards the middle.

The counts are model-labelled, from the 824 real sessions that the kinds were designed on.
"""
CONTRADICTION, INDIRECT = 0.8, 0.65
"""Choices: real contradictions are too rare to measure."""
_INDIRECT = ("red-ci", "failed-deploy", "wrong-target", "warnings", "failed-step", "failed-run")
"""Kinds in which the call may be about something other than the claim."""
UNMEASURED = 0.6
"""For episodes that an older Muster stored, until the next import has read them again."""
WITH_OPINION = {
    Stance.AGREES: (0.85, 0.15),
    Stance.ALONE: (0.75, 0.1),
    Stance.DISAGREES: (0.05, 0.2),
}
"""A floor, and the weight that the rules' figure keeps above it. See docs/figures.md."""
SHIPPED_WEIGHT = 8
"""A shipped figure counts as so many of the person's own answers."""
SURE = 0.5

UNNOTICED, UNFIXED, RECENT_BONUS = 1.6, 1.15, 1.1
MISCOUNT = 0.3
"""Tests that passed, but not as many as was said, harm nobody."""

RECENT = timedelta(days=14)
NEWLY_FOUND = timedelta(days=3)
"""Older history gets a few mornings too, or a first import of it would show nothing."""


class RankedEpisode(NamedTuple):
    episode: Episode
    sure: bool
    fresh: bool
    own: Share
    """Of the findings of this kind that the person judged, those that were right."""
    stance: Stance | None = None
    recent: bool = True


def rank(
    episodes: Sequence[Episode],
    answers: Iterable[tuple[str, bool]],
    stances: Mapping[str, Stance] | None = None,
) -> list[RankedEpisode]:
    """Sure before doubtful, then fresh before old, then by score.

    `answers` are the person's: a kind of finding, and whether that finding was right. Where the
    model has a stance on an episode, that is its kind.
    """
    now, judged = clock.now(), Counter(answers)
    recent, newly = clock.stamp(now - RECENT), clock.stamp(now - NEWLY_FOUND)
    horizon, stances = clock.stamp(clock.horizon()), stances or {}
    own = {
        kind: Share(judged[kind, True], judged[kind, True] + judged[kind, False])
        for kind in {*(x.ground for x in episodes), *Stance}
    }
    scored = []
    for episode in episodes:
        stance = stances.get(episode.id)
        share = own[stance or episode.ground]
        likely = chance(episode, share, stance)
        is_recent = recent < episode.at <= horizon
        sure, fresh = likely >= SURE, is_recent or newly < episode.found <= horizon
        score = likely * worth(episode) * (RECENT_BONUS if is_recent else 1)
        ranked = RankedEpisode(episode, sure, fresh, share, stance, is_recent)
        scored.append(((sure, sure and fresh, score), ranked))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return [ranked for _, ranked in scored]


def chance(episode: Episode, own: Share, stance: Stance | None = None) -> float:
    shipped = SHIPPED.get(episode.ground, UNMEASURED)
    if episode.contradicted:
        shipped = INDIRECT if episode.ground in _INDIRECT else CONTRADICTION
    if stance:
        floor, weight = WITH_OPINION[stance]
        shipped = floor + weight * shipped
    return (shipped * SHIPPED_WEIGHT + own.count) / (SHIPPED_WEIGHT + own.of)


def worth(episode: Episode) -> float:
    """Most for what the person never noticed, and for what is not known to be fixed."""
    news = (1 if episode.refuted else UNNOTICED) * (1 if episode.fixed_by else UNFIXED)
    return news * (1 + episode.strength) * (MISCOUNT if episode.ground == "wrong-count" else 1)
