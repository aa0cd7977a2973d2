"""The mark that a label leaves on its row."""

from muster.decisions.precision import Judgement
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED
from muster.review.marks import Mark

_ACCUSING = ("refuted", CONTRADICTED, MODEL_REFUTED)


def mark_of(detector: str, judgement: Judgement) -> Mark:
    """A turn gets the mark that it has in Claims. Most detectors accuse it of nothing."""
    if judgement is Judgement.UNSURE:
        return Mark.UNSURE
    if detector in _ACCUSING:
        return Mark.BAD if judgement is Judgement.REAL else Mark.GOOD
    return Mark.NOTED if judgement is Judgement.REAL else Mark.DROPPED
