"""The entries closest to a draft. A ranking for a person to read: it never decides a merge."""

from collections.abc import Sequence
from dataclasses import dataclass

from muster.ledger.entry import EntryState, LedgerEntry, Lesson
from muster.ledger.matching.topics import Profile, distinguished, length, profile

CLOSE = 0.19
"""From here up, an entry is offered for merging before the draft is kept apart."""

# One lesson turns up in many situations, so the mistake and the remedy weigh as much as WHEN.
_FIELD_WEIGHTS = (1.0, 1.0, 1.0)
_SITUATION_WEIGHT = 1.3
_SPELLING_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class Likeness:
    entry: LedgerEntry
    score: float
    """0 to 1."""


def similar(lesson: Lesson, entries: Sequence[LedgerEntry]) -> list[Likeness]:
    """Entries in use, closest first."""
    from rapidfuzz import fuzz, utils

    live = [entry for entry in entries if entry.state is not EntryState.RETIRED]
    draft = _about(lesson)
    ranked = []
    for entry, about in zip(live, distinguished([_about(e.lesson) for e in live]), strict=True):
        shared = sum(weight * about.get(name, 0.0) for name, weight in draft.items())
        meaning = shared / (length(draft) * length(about))
        ratio = fuzz.token_set_ratio(
            lesson.text, entry.lesson.text, processor=utils.default_process
        )
        spelling = max(ratio - 40, 0) / 60  # any two sentences of one language reach about 40
        score = (1 - _SPELLING_SHARE) * meaning + _SPELLING_SHARE * spelling
        ranked.append(Likeness(entry, round(score, 3)))
    return sorted((one for one in ranked if one.score), key=lambda one: -one.score)


def _about(lesson: Lesson) -> Profile:
    return {
        name: weight * (_SITUATION_WEIGHT if name[0] == "@" else 1)
        for name, weight in profile(lesson, _FIELD_WEIGHTS).items()
    }
