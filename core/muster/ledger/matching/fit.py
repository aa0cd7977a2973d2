"""How well a clause's words fit a task. benchmarks/score_ledger.py measures it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from muster.base.words import stem, words
from muster.ledger.entry import Clause, Lesson
from muster.ledger.matching.concepts import Mention
from muster.ledger.matching.occasion import diminishing, support
from muster.ledger.matching.task import Task
from muster.ledger.matching.topics import Profile, distinguished, evened, profile

_FIELD_WEIGHTS = (1.0, 0.5, 0.4)
_ENOUGH = 0.8
_ITS_OCCASION = 0.75
_ONLY_ASKING = 0.4
_SHARE_OF_BEST = 0.65
_SECOND_TOPIC = 0.8
_MOST_OF_WHEN = 0.6


class Fit(NamedTuple):
    clause: Clause
    score: float
    why: str
    """In the words of the clause and its cues, never the task's."""


def profiles_of(clauses: Sequence[Clause]) -> list[Profile]:
    return distinguished([evened(profile(clause.lesson, _FIELD_WEIGHTS)) for clause in clauses])


def by_words(clauses: Sequence[Clause], profiles: list[Profile], task: Task) -> list[Fit]:
    """The task must have some words."""
    # Each further window is one more chance to match by accident.
    doubt = 1 + 0.45 * math.log(len(task.windows))
    if task.asks_for_words:  # clauses are about doing
        doubt /= _ONLY_ASKING
    bar = _ENOUGH * doubt
    known = [
        (clause, about)
        for clause, about in zip(clauses, profiles, strict=True)
        if _says_its_when(task, clause) or _occasion(task, clause) >= _ITS_OCCASION * doubt**0.6
    ]
    if not known:
        return []
    fits = [_best_fit(clause, about, task.windows) for clause, about in known]
    best = max(fits, key=lambda fit: fit.score)
    topic = known[fits.index(best)][1]
    # A clause far behind the best is an echo of the same words, unless other words call for it.
    others = [[_unless_in(topic, said) for said in window] for window in task.windows]
    return [
        _spelt_out(fit)
        for fit, (clause, about) in zip(fits, known, strict=True)
        if fit.score >= max(bar, _SHARE_OF_BEST * best.score)
        or (fit.score >= bar and _SECOND_TOPIC * _best_fit(clause, about, others).score >= bar)
        or (fit.score > 0 and _says_its_when(task, clause))
    ]


def _occasion(task: Task, clause: Clause) -> float:
    return max(support(clause.lesson.when, window) / _wordiness(window) for window in task.windows)


def _wordiness(window: list[Mention]) -> float:
    return float(max(len(window) / 12, 1) ** 0.3)


def _unless_in(about: Profile, mention: Mention) -> Mention:
    """Weightless if it speaks to this lesson."""
    taken = mention.term in about or any(f"@{name}" in about for name in mention.situations)
    return mention._replace(weight=0.0) if taken else mention


def _best_fit(clause: Clause, about: Profile, windows: list[list[Mention]]) -> Fit:
    return max((_fit(clause, about, window) for window in windows), key=lambda fit: fit.score)


def _fit(clause: Clause, about: Profile, window: list[Mention]) -> Fit:
    """Each word of the task counts once, for the part of the lesson that it speaks to most."""
    parts: dict[str, list[float]] = {}
    for mention in window:
        exact, related, part = about.get(mention.term, 0.0), 0.0, mention.term
        for situation in mention.situations:
            weight = about.get(f"@{situation}", 0.0) / len(mention.situations) ** 0.25
            if weight > related:
                related, part = weight, situation
        if exact or related:
            value = max(exact, related) + 0.2 * min(exact, related)
            parts.setdefault(part, []).append(mention.weight * value)
    scores = {part: diminishing(values) for part, values in parts.items()}
    best = sorted(scores, key=lambda part: -scores[part])[:2]
    return Fit(clause, sum(scores.values()) / _wordiness(window), " and ".join(best))


def _says_its_when(task: Task, clause: Clause) -> bool:
    """Whether the request says the clause's WHEN outright, in however plain a word."""
    when = profile(Lesson(clause.lesson.when, "", ""), _FIELD_WEIGHTS)
    terms = {term: weight**2 for term, weight in when.items() if term[0] != "@"}
    shared = [mention for mention in task.request if mention.term in terms]
    said = sum(terms[mention.term] for mention in shared)
    return any(mention.weight for mention in shared) and said > _MOST_OF_WHEN * sum(terms.values())


def _spelt_out(fit: Fit) -> Fit:
    """With the lesson's own words in place of their stems."""
    whole = {stem(word): word for word in words(fit.clause.lesson.text)}
    return fit._replace(why=" ".join(["about", *(whole.get(w, w) for w in fit.why.split())]))
