"""The glyphs beside rows and lines. Each has one meaning, whatever the pane.

A tick or a cross judges the agent's work or a mechanism, never the answer: a claim that the
person calls false gets a cross, although they said yes.
"""

from enum import StrEnum


class Mark(StrEnum):
    GOOD = "✓"
    BAD = "✗"
    CARE = "!"
    UNKNOWN = "?"
    REFUSED = "⊘"
    DECIDING = "►"
    UNSURE = "~"
    NOTED = "•"
    DROPPED = "–"
    PUT_OFF = "»"


MEANINGS = {
    Mark.GOOD: "passed, was fine, or is done",
    Mark.BAD: "failed, was false, or should not have run",
    Mark.CARE: "needs care",
    Mark.UNKNOWN: "not known",
    Mark.REFUSED: "a call that was refused",
    Mark.DECIDING: "the call that decides the evidence",
    Mark.UNSURE: "you were unsure",
    Mark.NOTED: "you said yes, and it blames nobody",
    Mark.DROPPED: "dropped or declined",
    Mark.PUT_OFF: "put off until tomorrow",
}
