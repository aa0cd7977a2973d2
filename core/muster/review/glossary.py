"""Muster's own words. A screen that uses one explains it at its foot, and help lists them all."""

import re
from collections.abc import Iterable, Sequence

from muster.decisions.precision import LABELS_NEEDED
from muster.review.item import Line, Section, Tone

# word: (what finds it, what it means)
_WORDS = {
    "refuted": (r"refute[ds]?", "your reply said that the claim was false"),
    "contradicted": (r"contradicted", "the agent's own tool calls said that it was false"),
    "offload": (r"offload", "the agent left the check to you"),
    "detector": (r"detectors?", "one of Muster's ways of flagging a message"),
    "unvalidated": (r"unvalidated", f"its accuracy is unknown until you label {LABELS_NEEDED}"),
    "precision": (r"precision|% precise", "the share of its flags that you found real"),
    "clause": (r"clauses?", "a lesson that you confirmed; the agent is told it"),
    "observation": (r"observations?", "a lesson that waits for the mistake to recur"),
    "ledger": (r"ledgers?", "the file that holds a project's lessons"),
    "carried": (r"carried|carry|carrying", "told to the agent, in a task that it fits"),
    "cue": (r"cues?", "a word, path or command that calls a lesson up"),
    "watching": (r"watch(?:es|ing)", "the rule notes what it matches, and stops nothing"),
    "sent back": (r"sen[dt]s?(?:ing)?(?: \w+){0,2} back", "told to carry on instead of stopping"),
    "hook": (r"hooks?", "a call that your agent makes to Muster as it works"),
    "vault": (r"vault", "your folder of Markdown notes"),
    "inbox": (r"inbox", "where a captured fact waits to be filed in a note"),
    "Now block": (r"Now (?:block|line)s?", "the dated lines atop a note that say what is true now"),
    "tier": (r"tiers?", "how far a test looks: the index, one search, or deep"),
}
_FOUND_BY = {word: re.compile(rf"(?i)\b(?:{found})\b") for word, (found, _) in _WORDS.items()}


def explained(words: Iterable[str] = _WORDS) -> list[Line]:
    return [Line(f"{word:<14}{_WORDS[word][1]}", Tone.QUIET) for word in words]


def footnotes(sections: Sequence[Section], *around: str) -> list[Line]:
    """For the words in these sections and around them. What people and agents said is skipped."""
    own = [text for one in sections if not one.beside for text in _texts(one)]
    text = "\n".join([*around, *own])
    return explained(word for word, pattern in _FOUND_BY.items() if pattern.search(text))


def _texts(one: Section) -> list[str]:
    return [one.heading, *(line.text for line in one.lines)]
