"""The one watching rule that is worth the person's time today, and the answers that it lacks."""

from collections.abc import Callable, Sequence
from functools import partial

from muster.base.home import Home
from muster.base.text import count, one_line
from muster.guard.track_record import (
    FIRINGS_NEEDED,
    SESSIONS_NEEDED,
    FiringGroup,
    FiringLabel,
    RuleStanding,
    RuleState,
    groups_of,
    label,
    standing_of,
)
from muster.review.guard.firings_items import firings_section
from muster.review.item import Done, Option, Pick, Step
from muster.review.marks import Mark
from muster.review.pace import WEEK, answered

CLOSE = 3
"""A rule is close to earning its place when this many answers would settle it."""
_OF_A_COMMAND = ("Yes: stop such commands", "No: it should run")
_OF_A_CLAIM = ("Yes: send the agent back", "No: let it stop there")


def offered(
    home: Home, rules: Sequence[RuleStanding]
) -> tuple[RuleStanding, list[FiringGroup]] | None:
    """The rule that needs the fewest answers. After "not now", no other is offered for a week."""
    if answered(home, "guard-offer", days=WEEK):
        return None
    if ready := [one for one in rules if one.state is RuleState.READY]:
        return ready[0], []
    close = [(one, groups) for one in rules if (groups := _lacking(home, one))]
    return min(close, key=lambda found: len(found[1]), default=None)


def _lacking(home: Home, standing: RuleStanding) -> list[FiringGroup]:
    if standing.state is not RuleState.WATCHING or standing.firings < FIRINGS_NEEDED:
        return []
    too_narrow = standing.rule.clause and standing.sessions < SESSIONS_NEEDED
    if too_narrow or standing.labelled(FiringLabel.UNSURE):
        return []
    groups = groups_of(home, [standing], most=len(standing.judged) + CLOSE + 1)
    unlabelled = [group for group in groups if group.label is None]
    return unlabelled if len(unlabelled) <= CLOSE else []


def ask(home: Home, rule: str, then: Callable[[RuleStanding], Step]) -> Step:
    """Ask about each command in turn. One that should have run ends the matter."""
    standing = standing_of(home, rule)
    if standing.state is RuleState.READY:
        return then(standing)
    if not (groups := _lacking(home, standing)):
        return Done(f"{rule} goes on only watching.", Mark.DROPPED)

    def answer(said: FiringLabel) -> Step:
        label(home, groups[0], said)
        return ask(home, rule, then)

    gist, claim = groups[0].shown, standing.rule.claim
    what = one_line(gist, 50) if standing.rule.needs_evidence else f"`{one_line(gist, 40)}`"
    question = f"Send back: {what}" if claim else f"Block {what}"
    yes, no = _OF_A_CLAIM if claim else _OF_A_COMMAND
    return Pick(
        f"{question}? {count(len(groups), 'answer')} to go",
        (
            Option(yes, partial(answer, FiringLabel.RIGHT)),
            Option(no, partial(answer, FiringLabel.WRONG)),
        ),
        (firings_section(home, groups[0], 2),),
    )
