"""What a detector reports."""

from typing import Literal, NamedTuple

from muster.base.text import one_line

Side = Literal["prose", "reply"]
BUILT_IN: dict[str, Side] = {
    "claim": "prose",
    "offload": "prose",
    "refuted": "reply",
    "correction": "reply",
}
"""The detectors that ship, and what each reads."""
STANDING = "sets a standing rule"
MODELS_READING = "the model's reading"


class Hit(NamedTuple):
    detector: str
    side: Side
    """Whether the match is in the agent's prose or in the person's reply."""
    start: int
    end: int
    """Offsets into that text as it was given."""
    reason: str
    strength: float
    """From 0 to 1. It orders a queue and is not a probability."""

    @property
    def standing(self) -> bool:
        """A correction that would still be worth telling an agent in another task."""
        return self.detector == "correction" and self.reason == STANDING


def sentence_at(text: str, hit: Hit, width: int) -> str:
    """The matched words, with as much of their sentence and line as fits."""
    start, lead = text.rfind("\n", 0, hit.start) + 1, ""
    if hit.end - start > width and (stop := text.rfind(". ", start, hit.start)) >= 0:
        start = stop + 2
    if hit.start - start > width // 2 and hit.end - start > width:
        start, lead = max(text.rfind(" ", start, hit.start - 10) + 1, hit.start - width // 2), "…"
    line = text[start : start + 4 * width].partition("\n")[0].replace("**", "")
    return one_line(lead + line.lstrip("#-*> "), width)
