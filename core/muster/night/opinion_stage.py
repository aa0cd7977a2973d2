"""The night's second opinion. It is slow, so it follows all that must not wait."""

from muster.model.settings import model_settings
from muster.night.stage import Night, Skipped
from muster.triage.opinion_offer import calls_a_night
from muster.triage.opinion_reading import consult

SECONDS = 30 * 60
"""A scheduler may end the night after an hour."""


def opinion(night: Night) -> str:
    if not (settings := model_settings(night.home)).second_opinion:
        raise Skipped("the second opinion is off")
    night.unless_dry(f"send new exchanges to {settings.label or 'the model'}")
    spent = night.model.calls if night.model else 0
    done = consult(night.home, night.model, calls_a_night(settings) - spent, SECONDS)
    if done.failure and not done.read:
        raise done.failure
    if done.failure:
        night.findings.append(f"{done.failure.message}. Those exchanges wait for the next run.")
    return str(done)
