"""Why an episode is listed, in plain words."""

from muster.detect.episodes import Episode
from muster.review.claims.ranking import Ranked
from muster.review.item import Line, Tone

_GROUNDS = {
    "repeated": "you had to say more than once that it was not done",
    "check-fails": "you reported a failing check after the claim",
    "reworked": "you said it was not done, and the agent went back to it",
    "unanswered": "you said it was not done, and the log has no answer",
    "discussed": "you reported a fault, but the agent changed nothing",
    "buried": "your reply is mostly about something else",
    "asked": "your reply is a question, and may be no complaint",
    "no-work": "you reported a fault, but the agent had changed no file",
    "disputed": "you reported a fault, and the agent gave another cause",
    "reviewed": "your reply reads as a code review's new findings",
    "red-tests": "the tests had failed",
    "red-build": "the build had failed",
    "red-lint": "the linter or type checker had failed",
    "red-ci": "CI had failed",
    "no-tests": "the test run found no tests",
    "wrong-count": "the output gives another count",
    "wrong-target": "the output names another commit, branch or environment",
    "failed-commit": "the commit had failed",
    "failed-push": "the push had failed",
    "failed-deploy": "the deploy had failed",
}


def ground_in_words(episode: Episode) -> str:
    other = "a call had failed" if episode.contradicted else "you said it was not done"
    return _GROUNDS.get(episode.ground, other)


def why(ranked: Ranked, fixed_in: int | None, standing: str) -> list[Line]:
    """`fixed_in` is the position of the turn that fixed it; `standing` is the detector's."""
    episode, ground = ranked.episode, ground_in_words(ranked.episode)
    reason = ground[0].upper() + ground[1:] if ranked.sure else f"Doubtful: {ground}"
    if not episode.refuted:
        reason += ", and you did not object"
    if fixed_in is None:
        fix = Line("! Nothing later in this conversation shows a fix.", Tone.WARN)
    elif episode.refuted:
        fix = Line(f"A later claim, in turn {fixed_in}, drew no complaint.", Tone.QUIET)
    else:
        fix = Line(f"Fixed later: the check passed in turn {fixed_in}.", Tone.QUIET)
    if ranked.own.of:
        standing += f" · you found {ranked.own.count} of {ranked.own.of} of this kind false"
    return [Line(f"{reason}."), fix, Line(standing, Tone.QUIET)]
