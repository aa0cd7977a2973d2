"""Carry-in: which clauses fit a task, and how an agent is told. Hooks import this."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from muster.base.home import Home
from muster.base.words import stem, words
from muster.history.projects import keys_at_a_glance
from muster.ledger.confirmations import confirmed
from muster.ledger.cue_match import runs_command, touches_path
from muster.ledger.entry import Clause, EntryState, Lesson
from muster.ledger.matching.concepts import Mention, jargon, mentions, tokens
from muster.ledger.matching.occasion import support
from muster.ledger.matching.own_cues import own_cues
from muster.ledger.matching.request import asked, offer, orders
from muster.ledger.matching.topics import Profile, distinguished, evened, profile

MAX_CARRIED = 5

_FIELD_WEIGHTS = (1.0, 0.5, 0.4)
_ENOUGH = 0.8
_ITS_OCCASION = 0.75
_ONLY_ASKING = 0.4
_SHARE_OF_BEST = 0.65
_SECOND_TOPIC = 0.8
_MOST_OF_WHEN = 0.6
_SHORT_WORDS = 8
_WINDOW_WORDS = 50
_ENDS_CHARACTERS = 4_000
_CUED, _ALWAYS = 100.0, 200.0

# Compiled on first use: most hook calls have no clause to match.
_ONLY_WORDS = (
    r"(?i)\W*(?:(?:can|could) you |please )?"
    r"(?:what|which|who|where|how (?:does|is|are|many|much)|is there|explain|describe|summari[sz]e"
    r"|tell me|remind me|walk me|proofread|解释|什么是|介绍"
    r"|.{0,30}(?:是什么|什么意思|什么区别|怎么说)"
    r"|draft (?:\w+ ){1,3}(?:email|note|letter|message|reply|post)\b"
    r"|(?:write|draft) (?:\w+ ){1,3}"
    r"(?:announcement|blog|poem|haiku|limerick|essay|tweet|joke|story)\b)"
)


@dataclass(frozen=True)
class Task:
    prompt: str = ""
    previous: str = ""
    """The agent's last message, which is what a short prompt answers."""
    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()

    @cached_property
    def text(self) -> str:
        text = self.prompt
        if len(text) > 2 * _ENDS_CHARACTERS:  # a request stands before or after what was pasted
            text = f"{text[:_ENDS_CHARACTERS]} {text[-_ENDS_CHARACTERS:]}"
        if text and is_short(text) and not any(one.situations for one in mentions(tokens(text))):
            text = f"{offer(self.previous).rstrip('?')}\n{text}"
        return text

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(asked(self.text))

    @cached_property
    def request(self) -> list[Mention]:
        """What the person ordered, if it is a brief request to do something."""
        if len(self.tokens) > _WINDOW_WORDS or self.asks_for_words:
            return []
        said = mentions(self.tokens)
        ordered = {one.term for one in mentions(tokens(orders(asked(self.text))))}
        return [one._replace(weight=float(one.term in ordered)) for one in said]

    @property
    def asks_for_words(self) -> bool:
        return re.match(_ONLY_WORDS, self.prompt) is not None

    @cached_property
    def stems(self) -> str:
        return _spaced_stems(tokens(self.text))

    @cached_property
    def windows(self) -> list[list[Mention]]:
        """Overlapping stretches: words that are pages apart are not about one thing."""
        half = _WINDOW_WORDS // 2
        starts = range(0, max(len(self.tokens) - half, 1), half) if self.tokens else ()
        return [mentions(self.tokens[start : start + _WINDOW_WORDS]) for start in starts]


class Fit(NamedTuple):
    clause: Clause
    score: float
    why: str
    """In the words of the clause and its cues, never the task's."""


def is_short(prompt: str) -> bool:
    return len(prompt) < 200 and len(words(prompt)) <= _SHORT_WORDS


def confirmed_clauses(home: Home, project: str) -> list[Clause]:
    """The texts that the person confirmed, whatever their files say by now."""
    clauses = [record for record in confirmed(home).values() if record.state is EntryState.CLAUSE]
    elsewhere = not all(record.ledger_id.applies_to(project) for record in clauses)
    keys = keys_at_a_glance(home, project) if elsewhere else [project]
    return [
        Clause(record.ref, record.label, record.lesson, record.cues | own_cues(record.lesson))
        for record in clauses
        if any(map(record.ledger_id.applies_to, keys))
    ]


def fitting(clauses: Sequence[Clause], task: Task) -> list[Fit]:
    """At most five clauses, best first; none when none fits."""
    return Matcher(clauses).fitting(task)


class Matcher:
    """Holds what is known of some clauses, for matching many tasks."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses

    @cached_property
    def _profiles(self) -> list[Profile]:
        lessons = (clause.lesson for clause in self.clauses)
        return distinguished([evened(profile(lesson, _FIELD_WEIGHTS)) for lesson in lessons])

    def fitting(self, task: Task) -> list[Fit]:
        fits = {fit.clause.ref: fit for fit in self._by_words(task)}
        for clause in self.clauses:
            worded = fits[clause.ref].score if clause.ref in fits else 0.0
            if clause.cues.always:
                fits[clause.ref] = Fit(clause, _ALWAYS + worded, "always in this project")
            elif cue := _cue(clause, task):
                fits[clause.ref] = Fit(clause, _CUED + worded, cue)
        return sorted(fits.values(), key=lambda fit: -fit.score)[:MAX_CARRIED]

    def _by_words(self, task: Task) -> list[Fit]:
        if not (self.clauses and task.windows):
            return []
        # Each further window is one more chance to match by accident.
        doubt = 1 + 0.45 * math.log(len(task.windows))
        if task.asks_for_words:  # clauses are about doing
            doubt /= _ONLY_ASKING
        bar = _ENOUGH * doubt
        known = [
            (clause, about)
            for clause, about in zip(self.clauses, self._profiles, strict=True)
            if _names(task, clause) or _occasion(task, clause) >= _ITS_OCCASION * doubt**0.6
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
            or (fit.score > 0 and _names(task, clause))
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
    # Three words for one thing say less than one word for each of three.
    scores = {
        part: sum(value * 0.6**rank for rank, value in enumerate(sorted(values, reverse=True)))
        for part, values in parts.items()
    }
    best = sorted(scores, key=lambda part: -scores[part])[:2]
    return Fit(clause, sum(scores.values()) / _wordiness(window), " and ".join(best))


def _names(task: Task, clause: Clause) -> bool:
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


def _cue(clause: Clause, task: Task) -> str:
    for cue in clause.cues.commands:
        if any(runs_command(cue, command) for command in task.commands):
            return f"command cue {cue}"
    for cue in clause.cues.paths:
        if any(touches_path(cue, path) for path in task.paths):
            return f"path cue {cue}"
    for cue in clause.cues.words:
        if (wanted := words(cue)) and _spaced_stems(wanted) in task.stems:
            return f"word cue {cue}"
    return ""


def _spaced_stems(found: list[str]) -> str:
    return f" {' '.join(map(stem, found))} "


def render(clauses: Sequence[Clause]) -> str:
    if not clauses:
        return ""
    lines = [
        "## Carried-in Ledger Clauses",
        "Defaults learned from earlier mistakes. The current request overrides them: if it "
        "conflicts with one, follow the request and say which clause you set aside.",
    ]
    for clause in clauses:
        unconfirmed = "" if clause.confirmed else " (not confirmed by this user)"
        lines += [
            f"- [{clause.label}]{unconfirmed} When: {clause.lesson.when}",
            f"  Must Not Do: {clause.lesson.dont}",
            f"  Required response: {clause.lesson.instead}",
        ]
    return "\n".join(lines)


def possible_word_cues(request: str) -> list[str]:
    """Its terms of the trade: the words that could call a clause up in a later task."""
    return jargon(tokens(request))
