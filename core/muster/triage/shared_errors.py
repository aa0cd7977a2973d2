"""One error, pasted in one session after another, is one card."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from muster.detect.episodes.episode import Episode

SAME_SITTING = timedelta(hours=12)
"""An error that comes back later than this may well have another cause."""


def joined(newest_first: Iterable[Episode]) -> list[Episode]:
    """A joined episode has the id of its first part, and the ending of its last."""
    found: list[Episode] = []
    later: dict[tuple[str, str], tuple[int, datetime]] = {}
    for episode in newest_first:
        place = len(found)
        found.append(episode)
        if not episode.error:
            continue
        cause, at = (episode.project, episode.error), datetime.fromisoformat(episode.at)
        if cause in later and later[cause][1] - at <= SAME_SITTING:
            place = later[cause][0]
            found[place] = _join(found.pop(), found[place])
        later[cause] = place, at
    return found


def _join(first: Episode, last: Episode) -> Episode:
    times = first.times + last.times
    return last._replace(
        id=first.id,
        turn_ids=f"{first.turn_ids} {last.turn_ids}",
        times=times,
        ground="repeated",
        title=f"{times}× {first.title.removeprefix(f'{first.times}× ')}",
    )
