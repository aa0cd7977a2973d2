"""The stage in which the model says whether a clause's mistake came back."""

from muster.base.text import count
from muster.detect.opinion.consent import is_on
from muster.detect.opinion.qualifying import TurnedAway
from muster.lessons.recurrence import ask_second_opinion
from muster.night.stage import Night, Skipped


def repeats(night: Night) -> str:
    if not is_on(night.home):
        raise Skipped("the second opinion is off")
    night.unless_dry("have the model compare caught claims with the clauses that they resemble")
    if (model := night.model) is None:
        raise Skipped("no model is set")
    try:
        asked = ask_second_opinion(night.home, model) if night.home.history_db.exists() else 0
    except TurnedAway:
        raise Skipped("the model did not pass the test for a second opinion") from None
    if not asked:
        raise Skipped("nothing new to compare, or no calls left")
    return f"{count(asked, 'caught claim')} compared with a clause"
