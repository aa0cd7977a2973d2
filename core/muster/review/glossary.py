"""Muster's own words. A screen that uses one explains it at its foot, and help lists them all."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from muster.decisions.precision import LABELS_NEEDED
from muster.review.item import Line, Section, Tone

_MOST_READ = 20_000
"""Characters. A page longer than this is a conversation."""


@dataclass(frozen=True, slots=True)
class Gloss:
    word: str
    pattern: str
    meaning: str
    everyday: bool = False
    """Logs and notes use it in other senses, so it counts only in a title or a heading."""

    @property
    def line(self) -> Line:
        return Line(f"{self.word:<14}{self.meaning}", Tone.QUIET)


TERMS = (
    Gloss("refuted", "refute[ds]?", "your reply said the claim was false"),
    Gloss("contradicted", "contradicted", "the agent's tool calls said otherwise"),
    Gloss("offload", "offload", "the agent left the check to you"),
    Gloss("detector", "detectors?", "one of Muster's ways of flagging a message", everyday=True),
    Gloss("unvalidated", "unvalidated", f"accuracy unknown until you judge {LABELS_NEEDED}"),
    Gloss("unmeasured", "unmeasured", f"unknown until you judge {LABELS_NEEDED} in the Label pane"),
    Gloss("precise", r"\d+% precise", "this share of what it flags was real, by your labels"),
    Gloss("clause", "clauses?", "a confirmed lesson, told to the agent"),
    Gloss(
        "observation",
        r"an observation|observation O\d+",
        "a lesson that waits for a repeat",
    ),
    Gloss("L1 O1 P1", r"[LOP]\d+", "a clause, an observation, a proposal", everyday=True),
    Gloss("override", r"\d+ overrides?", "a time that you waved the lesson off"),
    Gloss("ledger", "ledgers?", "the file that holds a project's lessons", everyday=True),
    Gloss("carried", "(?:is|was|be) carried|carried into|carrying", "told to the agent in a task"),
    Gloss("cue", "(?:command|path|word) cue", "what calls a lesson up"),
    Gloss("watching", "only watch(?:es|ing)?", "it notes each match, and stops nothing"),
    Gloss(
        "sent back", r"sen[dt]\w*(?: \w+){0,2} back", "told to go on, not to stop", everyday=True
    ),
    Gloss("hook", "hooks?", "a call that your agent makes to Muster as it works", everyday=True),
    Gloss("vault", "vault", "your folder of Markdown notes", everyday=True),
    Gloss("inbox", "inbox", "where a captured fact waits to be filed in a note", everyday=True),
    Gloss(
        "Now block",
        r"Now (?:block|lines?|blocks|· \w+)",
        "a note's dated lines on what is true now",
    ),
    Gloss("tier", "tiers?", "how far a test looks: the index, one search, or deep", everyday=True),
)


def footnotes(sections: Sequence[Section], titles: Sequence[str]) -> list[Line]:
    """For the terms in these sections and the titles around them, outside any conversation."""
    own = [one for one in sections if not one.beside]
    headings = "\n".join([*titles, *(one.heading for one in own)])
    text = "\n".join([headings, *(line.text for one in own for line in one.lines)])[:_MOST_READ]
    return [
        term.line
        for term in TERMS
        if re.search(rf"(?i)\b(?:{term.pattern})\b", headings if term.everyday else text)
    ]
