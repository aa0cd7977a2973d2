"""Before a command that a rule ties to a check: whether the live log shows the check unmet."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from muster.base.redact import redact
from muster.check_rules.gists import unmet_gist
from muster.context.reminders import root_of
from muster.detect.evidence.required_check import CheckStanding, CheckState, Work
from muster.hooks.event import Event
from muster.hooks.live_log import earlier_turns, is_pending, turns_before_call
from muster.logs.turn import Action, Call, Outcome, Turn

if TYPE_CHECKING:
    from muster.guard.live import Findings
    from muster.guard.rulebook import RuleMatch


def unmet_checks(event: Event, matches: "list[RuleMatch]") -> "Findings":
    """A failure here leaves these rules without an opinion, and the others as they are."""
    call = Call(
        "", "", Action.RUN, Outcome.NO_RESULT, event.command, event.shell, folder=event.folder
    )
    findings = {}
    try:
        turns = turns_before_call(event)
        for match in matches if turns else ():

            def ask(turns: list[Turn], match: "RuleMatch" = match) -> CheckStanding:
                work = Work(_without_this_call(event, turns), root_of(event.folder))
                return work.before_command(match.rule.requires, call, match.command)

            if (standing := far_enough_back(event, turns, ask)).state.unmet:
                findings[match.rule.id] = unmet_gist(match.rule, standing), redact(standing.why)
    except Exception as error:
        event.fail(error)
    return findings


def far_enough_back(
    event: Event, turns: list[Turn], ask: Callable[[list[Turn]], CheckStanding]
) -> CheckStanding:
    """The end of the log settles it only if it holds a run of the check."""
    standing = ask(turns)
    if standing.state in (CheckState.MET, CheckState.OUTDATED, CheckState.FAILED):
        return standing
    return ask(earlier) if (earlier := earlier_turns(event)) else standing


def _without_this_call(event: Event, turns: list[Turn]) -> list[Turn]:
    calls = turns[-1].calls
    pending = max((n for n, one in enumerate(calls) if is_pending(event, one)), default=len(calls))
    return [*turns[:-1], turns[-1]._replace(calls=calls[:pending])]
