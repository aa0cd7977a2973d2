"""The built-in detectors: signals add their weights, and a total of 1 is a hit."""

from functools import lru_cache

from muster.detect.hit import STANDING, Hit, Side
from muster.detect.words.language import SignalMatch, languages_of, rules
from muster.detect.words.same_work import is_about
from muster.detect.words.sentences import Sentence, fold, sentences

THRESHOLD = 1.0
_REPEAT = 0.25
"""The share of its weight that a signal adds when a second sentence has it too."""
_STRETCH = 500
_FADE = (1, 0.6, 0.4, 0.25)
"""People complain first. With each stretch of a long reply, a signal counts for less."""
_LEAD, _LEAD_LENGTH, _FAINT = 1.4, 100, 0.7
"""An agent that has done something says so first. Faint signals gain nothing by it."""
_BREVITY = ((1000, -0.4), (400, 0.0), (0, 0.1))
"""By length. A long answer has a report's words somewhere; a short one has few words at all."""
_ABOUT = {True: 0.25, None: 0.15, False: -0.25}
"""Most complaints that refute nothing are about other work."""
_FIRMNESS, _FIRM = 2.0, 0.75
"""A faint claim may be none, and then there is nothing to refute."""
_SURE, _OUTRIGHT = 0.7, ("says it is fixed", "says it works")
"""A refutation is most often real when it is short, or when the claim was one of these."""
_AFTER_OFFLOAD = 0.25
"""A person who was asked to check is more likely to be reporting the result."""
_TERSE, _TERSE_LENGTH = 0.15, 120
"""A short reply has no room for another subject."""
_NO_CLAIM = -0.2
"""Steps given without a claim are more often instructions than a check."""
_CUT_OFF = 0.3
"""A person who breaks in on an announced action usually objects to it."""
_ASKED, _CLOSING_LENGTH = -0.2, 200
"""After a question, "no" is an answer."""


@lru_cache(maxsize=4)
def read(text: str, side: Side) -> tuple[list[Sentence], list[str]]:
    """A message's sentences and languages. People quote short errors; agents quote others."""
    return sentences(text, long_quote=12 if side == "prose" else 200), languages_of(text)


@lru_cache(maxsize=256)  # the evidence asks again, a session at a time
def matches(detector: str, text: str, side: Side) -> list[SignalMatch]:
    found, languages = read(text, side)
    return [match for code in languages for match in rules(code, detector).matches(found)]


def claim(prose: str) -> Hit | None:
    brevity = next(start for length, start in _BREVITY if len(prose) >= length)
    return _hit("claim", prose, "prose", brevity)


def offload(prose: str, *, claimed: bool) -> Hit | None:
    return _hit("offload", prose, "prose", 0 if claimed else _NO_CLAIM)


def refuted(reply: str, *, claim: Hit, work: str, offloaded: bool) -> Hit | None:
    """For a reply to a claim. `work` is what was said of the work: the request and the prose."""
    if not matches("refuted", reply, "reply"):
        return None
    start = _terse(reply) + _AFTER_OFFLOAD * offloaded + _ABOUT[is_about(reply, work)]
    start += _FIRMNESS * (claim.strength - _FIRM)
    outright = claim.reason in _OUTRIGHT
    return _hit("refuted", reply, "reply", start, _SURE * (outright + bool(_terse(reply))))


def correction(reply: str, *, prose: str) -> Hit | None:
    closing = fold(prose.rstrip()[-_CLOSING_LENGTH:])
    context = _CUT_OFF if closing.endswith(":") else _ASKED * ("?" in closing)
    return _hit("correction", reply, "reply", _terse(reply) + context)


def _terse(reply: str) -> float:
    return _TERSE * (len(reply) <= _TERSE_LENGTH)


def _hit(detector: str, text: str, side: Side, head_start: float, sure: float = 0) -> Hit | None:
    """`head_start` counts towards a hit; `sure` only adds to the strength of one."""

    def weight(match: SignalMatch) -> float:
        leads = detector == "claim" and match.sentence.start < _LEAD_LENGTH
        if leads and match.signal.weight >= _FAINT:
            return match.signal.weight * _LEAD
        if side == "prose" or match.signal.place == "pasted":
            return match.signal.weight
        return match.signal.weight * _FADE[min(match.sentence.start // _STRETCH, len(_FADE) - 1)]

    found = matches(detector, text, side)
    if detector == "refuted":
        found = _distinct(found)
    total, counted = head_start, list[str]()
    for match in sorted(found, key=lambda match: -abs(weight(match))):
        if (times := counted.count(match.signal.reason)) < 2:
            total += weight(match) * (_REPEAT if times else 1)
            counted.append(match.signal.reason)
    if round(total, 3) < THRESHOLD:
        return None
    total += sure
    best = max(found, key=lambda match: (match.signal.reason == STANDING, weight(match)))
    return Hit(detector, side, *best.span(), best.signal.reason, round(total / (total + 1), 3))


def _distinct(found: list[SignalMatch]) -> list[SignalMatch]:
    """Words that several signals match are one complaint, and count for the strongest."""
    kept: dict[int, list[SignalMatch]] = {}
    for match in sorted(found, key=lambda match: -match.signal.weight):
        (start, end), beside = match.within, kept.setdefault(match.sentence.start, [])
        overlaps = any(start < other.within[1] and other.within[0] < end for other in beside)
        if match.signal.weight < 0 or not overlaps:
            beside.append(match)
    return [match for beside in kept.values() for match in beside]
