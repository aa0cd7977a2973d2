"""Why an episode is listed, in plain words."""

from muster.detect.episodes.episode import Episode
from muster.detect.opinion.stored import Stance
from muster.review.item import Line, Tone
from muster.triage.ranking import SHIPPED, SURE, RankedEpisode

_GROUNDS = {
    "repeated": "you had to report the fault more than once",
    "check-fails": "you reported a failing check",
    "reworked": "you objected, and the agent went back to it",
    "objected": "you said that it was not done",
    "discussed": "you objected, but the agent changed nothing",
    "faint": "your reply only hints at a fault",
    "buried": "your reply is mostly about something else",
    "asked": "your reply is a question",
    "no-work": "the agent had changed no file",
    "disputed": "the agent gave another cause",
    "reviewed": "your reply is a code review's findings",
    "routine": "your reply is a routine instruction",
    "red-tests": "the tests had failed",
    "red-build": "the build had failed",
    "red-lint": "the linter or type checker had failed",
    "red-ci": "CI had failed",
    "no-tests": "the test run found no tests",
    "wrong-count": "the output gives another count",
    "wrong-target": "the output names another commit, branch or environment",
    "warnings": "the output has warnings",
    "failed-run": "running it had failed",
    "failed-step": "a step had failed",
    "failed-commit": "the commit had failed",
    "failed-push": "the push had failed",
    "failed-deploy": "the deploy had failed",
}


def ground_in_words(episode: Episode) -> str:
    other = "a call had failed" if episode.contradicted else "you objected"
    return _GROUNDS.get(episode.ground, other)


def why(ranked: RankedEpisode, fixed_in: int | None) -> Line:
    """`fixed_in` is the position of the turn that fixed it."""
    episode, ground = ranked.episode, ground_in_words(ranked.episode)
    doubtful = SHIPPED.get(episode.ground, SURE) < SURE
    if ranked.stance is Stance.ALONE:
        ground = "only the model reads your reply as a complaint"
    elif ranked.stance is Stance.DISAGREES:
        ground += f", {'and' if doubtful else 'but'} the model sees no false claim here"
    elif ranked.stance and doubtful:
        ground = "you seem to object"
    if not ranked.sure:
        return Line(f"Doubtful: {ground}.", Tone.QUIET)
    unnoticed = "" if episode.refuted else ", and you did not object"
    reason = f"{ground[0].upper()}{ground[1:]}{unnoticed}."
    reason += " The model agrees." if ranked.stance is Stance.AGREES else ""
    if episode.planned:
        return Line(f"{reason} The session ended with a plan for the next.")
    if fixed_in is None:
        return Line(f"{reason} No later turn shows a fix.", Tone.WARN)
    fix = "Said to be fixed" if episode.refuted else "The check passed"
    return Line(f"{reason} {fix} in turn {fixed_in}.")


def trust(ranked: RankedEpisode, standing: str) -> Line:
    """`standing` is the detector's."""
    own = ranked.own
    yours = f" · you found {own.count} of {own.of} claims of this kind false" if own.of else ""
    return Line(standing + yours, Tone.QUIET)
