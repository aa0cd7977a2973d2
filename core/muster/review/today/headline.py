"""Today's figures: what the person judged false, what the calls contradict, and the trend."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from math import ceil

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count
from muster.decisions.precision import Share
from muster.decisions.record import latest
from muster.detect import rates
from muster.detect.episodes.episode import episodes
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, turns_flagged
from muster.detect.opinion.stored import Stance, stances
from muster.detect.sample import Sample
from muster.review.item import Line, Section, Tone, section
from muster.review.marks import Mark
from muster.triage.silences import is_silenced, silences
from muster.triage.verdicts import verdicts

HEADING = "How often is “done” false?"
WEEKS = 12
_BARS = "▁▂▃▄▅▆▇█"
_LEAST_SCALE = 0.1
"""A full bar is at least this share, so that one claim in a quiet quarter is no spike."""


@dataclass(frozen=True, slots=True)
class Headline:
    """Counts of claims. Each is in at most one, and the person's verdict comes first."""

    claims: int
    false: int
    fine: int
    contradicted: int
    refuted: int
    standing: str
    """How far the count of refuted claims can be trusted."""
    weeks: tuple[tuple[str, Share], ...]
    """Oldest first, up to the last with a claim: those false, contradicted or refuted."""


def headline(home: Home, db: sqlite3.Connection) -> Headline:
    sample = Sample(home, db)
    found = list(_standings(home, db, sample))
    tally = Counter(standing for standing, _ in found)
    doubted = Counter(week for standing, week in found if standing != "fine")
    claimed = {row.name: row.claimed.count for row in rates.grouped(db, "week")}
    return Headline(
        sum(claimed.values()),
        tally["false"],
        tally["fine"],
        tally[CONTRADICTED],
        tally["refuted"],
        sample.precision("refuted").in_words,
        tuple((week, Share(doubted[week], claimed.get(week, 0))) for week in _weeks(claimed)),
    )


def _standings(home: Home, db: sqlite3.Connection, sample: Sample) -> Iterator[tuple[str, str]]:
    """How each caught claim stands, and its week. What the person silenced is left out."""
    everything, silenced = episodes(db), silences(home)
    right = verdicts(everything, latest(home, "claim"), sample.labels).right
    contradicted = turns_flagged(db, CONTRADICTED)
    asked = MODEL_REFUTED in sample.versions
    views = stances(db, ((x.id, x.turns) for x in everything)) if asked else {}
    for episode in everything:
        if episode.id in right:
            standings = ["false" if right[episode.id] else "fine"] * episode.times
        elif is_silenced(episode, silenced) or views.get(episode.id) is Stance.ALONE:
            continue  # the count carries the rules' standing, so it is theirs alone
        else:
            standings = [CONTRADICTED for turn in episode.turns if turn in contradicted]
            standings += ["refuted"] * (episode.times - len(standings))
        week = rates.week_of(datetime.fromisoformat(episode.at).astimezone().date())
        yield from ((standing, week) for standing in standings)


def _weeks(claimed: dict[str, int]) -> list[str]:
    this = rates.week_of(clock.today())
    if not (active := [week for week, claims in claimed.items() if claims and week <= this]):
        return []
    first, last = date.fromisoformat(min(active)), date.fromisoformat(max(active))
    span = min((last - first).days // 7 + 1, WEEKS)
    return [(last - timedelta(weeks=back)).isoformat() for back in reversed(range(span))]


def heights(weeks: Sequence[Share]) -> list[float]:
    """From 0 to 1. A week of few claims counts as ten."""
    shares = [week.count / max(week.of, rates.TOO_FEW) for week in weeks]
    top = max([*shares, _LEAST_SCALE])
    return [share / top for share in shares]


def chart(weeks: Sequence[Share]) -> str:
    """A bar a week, from zero. A week of no claims is a dot."""
    return "".join(
        _BARS[ceil(height * (len(_BARS) - 1))] if week.of else "·"
        for week, height in zip(weeks, heights(weeks), strict=True)
    )


def board(found: Headline) -> Section:
    if not found.claims:
        return section(HEADING, Line("No claim of success yet.", Tone.QUIET))
    width = len(f"{max(found.false, found.contradicted, found.refuted):,}")

    def row(number: int, mark: Mark, words: str) -> Line:
        tone = Tone.PLAIN if number else Tone.QUIET
        return Line(f"{mark if number else ' '} {number:>{width},} {words}", tone, clip=True)

    judged = found.false + found.fine
    judgements = f"false, of {judged:,} that you judged" if judged else "judged by you so far"
    bars = chart([share for _, share in found.weeks])
    return section(
        HEADING,
        Line(f"Of {count(found.claims, 'claim')} of success:", Tone.QUIET, clip=True),
        row(found.false, Mark.BAD, judgements),
        row(found.contradicted, Mark.BAD, "contradicted by a tool call"),
        row(found.refuted, Mark.UNKNOWN, f"you disputed ({found.standing})"),
        Line(f"{bars} in doubt, week by week", clip=True),
    )
