"""What the person said of each episode. Answers are kept by turn, so they outlive regrouping."""

from collections.abc import Iterable
from typing import NamedTuple

from muster.agents.person import Actor, caller
from muster.base.home import Home
from muster.decisions.precision import Judgement, Label
from muster.decisions.record import Answer, decide, latest
from muster.detect.episodes.episode import Episode
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, findings_db
from muster.detect.sample import Sample

FLAGS = ("refuted", CONTRADICTED, MODEL_REFUTED)
JUDGEMENTS = {"false": Judgement.REAL, "fine": Judgement.FALSE_ALARM, "unsure": Judgement.UNSURE}
_ANSWERS = {judgement: answer for answer, judgement in JUDGEMENTS.items()}


class Verdicts(NamedTuple):
    answers: dict[str, str]
    """By episode, "false", "fine" or "unsure": these are not asked again."""
    right: dict[str, bool]
    """By episode, whether the finding was right, by an answer or by a label in any pane."""


def verdicts(
    episodes: Iterable[Episode], given: dict[str, Answer], labels: Iterable[Label]
) -> Verdicts:
    """`given` are the answers to claims, by turn. The latest on any turn of an episode holds."""
    moments = {answer.at for answer in given.values()}
    flagged = sorted((x for x in labels if x.detector in FLAGS and x.fired), key=lambda x: x.at)
    labelled = {label.turn: label for label in flagged}
    found = Verdicts({}, {})
    for episode in episodes if given or labelled else ():
        turns = episode.turns
        own = [labelled[turn] for turn in turns if turn in labelled]
        if said := [given[turn] for turn in turns if turn in given]:
            found.answers[episode.id] = max(said, key=lambda answer: answer.at).answer
        elif along := [label for label in own if label.at in moments]:
            # Its answer is on a turn that has left the episode, but labelled this one too.
            found.answers[episode.id] = _ANSWERS[along[0].judgement]
        elif any(label.judgement is Judgement.REAL for label in own):
            found.right[episode.id] = True  # still asked: it may deserve a clause
        elif sum(label.judgement is Judgement.FALSE_ALARM for label in own) >= episode.times:
            found.answers[episode.id] = "fine"
    sure = {key: answer for key, answer in found.answers.items() if answer != "unsure"}
    found.right.update({key: answer != "fine" for key, answer in sure.items()})
    return found


def judge(home: Home, episode: Episode, answer: str) -> bool:
    """Record "false", "fine" or "unsure", which also labels the hits that flagged the episode.

    True when one of those hits was drawn for the sample, and so counts towards precision.
    """
    with findings_db(home) as db:
        sample = Sample(home, db)
        labels = [
            sample.answer(name, turn, JUDGEMENTS[answer])
            for turn in episode.turns
            for name in FLAGS
            if name in sample.versions and sample.fires(name, turn)
        ]
    given = latest(home, "claim")
    # An answer on another of its turns would go on being counted beside this one.
    turns = [turn for turn in episode.turns if turn in given] or [episode.id]
    answers = [Answer("claim", turn, answer) for turn in turns]
    decide(home, f"Marked a claim as {answer}", *answers, *labels)
    return answer != "unsure" and any(label.detail["drawn"] for label in labels)


def why_it_does_not_count(home: Home) -> str:
    """For the caller of a command that judges: empty unless that is an agent."""
    actor, agent = caller(home.env)
    if actor is not Actor.AGENT:
        return ""
    return f"This ran inside {agent}, so it counts for nothing. The user's next review shows it."
