"""Whether a fact may replace a Now line, judged without a model."""

import re

from muster.base.words import STOP_WORDS, stem, terms, words
from muster.vault.dates import MONTHS, undated
from muster.vault.note import NOW, Note, NoteLine

_ENOUGH = 0.5
_LONG_SUBJECT = 6

# Narrower than `assertion.SAYS_CHANGED`: with these words, one shared term is enough.
_SURELY_CHANGED = re.compile(
    r"(?i)\b(?:(?:is|are) now|no longer|instead|replace[sd]|postponed|delayed|cancell?ed"
    r"|(?:moved|changed|raised|lowered|increased|reduced|bumped|slipped|pushed|switched|renamed"
    r"|extended|updated|upgraded)(?: \w+){0,3} (?:to|from|until))\b"
    r"|[改换][为成到]|调整|推迟|延期|提前|不再"
)
# What changes when a fact replaces another, and the words for saying that it changed.
_PASSING = terms(" ".join([*MONTHS, *(month[:3] for month in MONTHS)])) | terms(
    "monday tuesday wednesday thursday friday saturday sunday th st nd rd"
    " now today still instead longer new changed moved updated"
)


def resembled(note: Note, fact: str) -> NoteLine | None:
    """The Now line that is about the same thing as this fact, whatever value each gives it."""
    own = terms(" ".join([note.name, note.title, *note.aliases]))
    subject, changed = _subject(fact, own), bool(_SURELY_CHANGED.search(fact))

    def likeness(line: NoteLine) -> float:
        clauses = re.split(r"[;；，。]|\. ", undated(line.text))
        return max(_likeness(subject, _subject(clause, own), changed) for clause in clauses)

    best = max(note.section_lines(NOW), key=likeness, default=None)
    return best if best and likeness(best) >= _ENOUGH else None


def _subject(text: str, own: set[str]) -> list[str]:
    """Its terms in order, without values and the note's own names."""
    found = (stem(word) for word in words(text) if word not in STOP_WORDS and not word[0].isdigit())
    return [term for term in dict.fromkeys(found) if term not in own and term not in _PASSING]


def _likeness(fact: list[str], clause: list[str], changed: bool) -> float:
    if not (shared := len(set(fact) & set(clause))):
        return 0
    share = shared / min(len(fact), len(clause), _LONG_SUBJECT)
    if changed:
        return _ENOUGH + share
    # One word in common is chance, unless it is all that a side says, or both open with it.
    return share if shared > 1 or share == 1 or fact[0] == clause[0] else 0
