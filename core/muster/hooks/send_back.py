"""At stop: sending the agent back with the evidence, once for a prompt."""

import os
import zlib
from typing import TYPE_CHECKING

from muster.base.redact import redact
from muster.base.text import one_line
from muster.check_rules.gists import contradiction_gist, unmet_gist
from muster.context.already_sent import SAID
from muster.context.reminders import root_of
from muster.detect.evidence.contradictions.disclosure import says_a_test_fails
from muster.detect.evidence.required_check import CheckStanding, Work
from muster.hooks.event import Event
from muster.hooks.live_log import earlier_turns, recent_turns
from muster.hooks.unmet_checks import far_enough_back
from muster.logs.turn import Origin, Turn

if TYPE_CHECKING:
    from muster.guard.rulebook import Rule

_OPENING = "Sent back by Muster's guard rule"


def send_back(event: Event, rules: "list[Rule]", closing: str, contradiction: str) -> bool:
    turns = recent_turns(event)
    if not (asked := _last_prompt(turns) or _last_prompt(earlier_turns(event))):
        return False
    in_ci = event.env.get("CI", "").lower() not in ("", "0", "false")
    attended = asked.origin is Origin.PERSON and not in_ci and event.wire.attended(event, event.env)
    for rule in (rule for rule in rules if attended or rule.scripted):
        if finding := _finding(event, rule, turns, closing, contradiction):
            if not _is_the_first_time(event, asked):
                return False
            gist, why = map(redact, finding)
            event.send_back = (
                f"{_OPENING} {rule.id}. {rule.reason} Here, {why}. Instead: {rule.instead}"
            )
            event.notice = one_line(f"Muster sent the agent back: {why}", 300)
            event.log(
                "send-back",
                command=one_line(redact(closing), 300),
                rules=[{"rule": rule.id, "mode": rule.mode, "gist": gist, "why": why}],
                denied=rule.id,
            )
            return True
    return False


def _finding(
    event: Event, rule: "Rule", turns: list[Turn], closing: str, contradiction: str
) -> tuple[str, str] | None:
    if rule.claim == "contradicted":
        return (contradiction_gist(contradiction), contradiction) if contradiction else None
    if says_a_test_fails(closing):
        return None

    def ask(turns: list[Turn]) -> CheckStanding:
        return Work(turns, root_of(event.folder)).after_turn(rule.requires, turns[-1])

    standing = far_enough_back(event, turns, ask)
    return (unmet_gist(rule, standing), standing.why) if standing.state.unmet else None


def _last_prompt(turns: list[Turn]) -> Turn | None:
    """Some agents log what a stop hook said as if the person had typed it."""
    prompts = (turn for turn in reversed(turns) if turn.origin is not Origin.MACHINE)
    return next((turn for turn in prompts if _OPENING not in turn.prompt), None)


def _is_the_first_time(event: Event, asked: Turn) -> bool:
    """Not where that cannot be remembered: the agent could be sent back for ever."""
    key = f"{SAID}back-{zlib.crc32(asked.id.encode()):08x}"
    return event.sent.mark(key) and os.path.exists(os.path.join(event.sent.folder, key))
