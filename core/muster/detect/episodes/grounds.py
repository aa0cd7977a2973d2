"""How firm the ground under a caught claim is, and what became of it, by the whole session.

Words of failure in a reply are often about something else. What the agent had done before, and
what it said and did next, tell the two apart.
"""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cached_property

from muster.base.words import overlap
from muster.detect.episodes.replies import changes_subject, is_conditional, is_order, is_pasted
from muster.detect.episodes.titles import title
from muster.detect.episodes.working_turn import changed_files
from muster.detect.evidence.checks.call_results import result_of
from muster.detect.evidence.statements import statements
from muster.detect.exchange import Exchange
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED
from muster.detect.hit import Hit
from muster.logs.turn import Action, Call, Turn

TURNS_TO_REWORK = 2
"""The agent may ask something, or only diagnose, before it changes anything."""
TURNS_TO_FIX = 6
OPENING = 80
"""Characters at the start of a reply."""
CLEAR = 0.65
"""Weaker refutations were real less than half the time."""

_REVIEW = (
    r"(?im)\b(low|medium|high|critical) severity\b|\bpotential issue\b"
    r"|^\W{0,6}(\d+\.\W{0,4})?(low|medium|high|critical|p[0-3])\W{0,3}[:)\]]"
    r"|^.{0,40}\b(findings?|feedback)\b.{0,30}(:|$)"
)
_CHECK = r"\b(tests?|specs?|e2e|lint\w*|builds?|ci|checks?|type-?check\w*|pipeline)\b"
_CHECK_FAILS = rf"(?i){_CHECK}[^.?!\n]{{0,30}}\b(fail|broke|red\b)|\bfail\w* (\w+ )?{_CHECK}"
_CHECK_OUTPUT = r"(?i)(?:^|run |make |[\[$>❯] ?)(tests?|lint|build|type-?check)\b|\bpytest\b"
_PASTED_FAILURE = r"(?m)^\s*(--- FAIL|FAILED |FAIL\b)|\b[1-9]\d* (tests? )?fail(ed|ing)\b"
_DISPUTES = (
    r"(?i)\b(is|that.s|are) expected\b|\bas (designed|intended)\b|\bflaky\b|\bpre-?existing\b"
    r"|\balready (fixed|addressed)\b|\bunrelated\b|\bnot (coming |anything )?from\b"
    r"|\b(did ?n.t|did not) (break|cause|introduce)\b|\bnot (caused by|related to)\b"
    r"|\b(already|also) (fail\w*|broken|red) (on|in|before)\b|\bpre-?dates\b"
    r"|\b(fail\w*|broken|red) on (main|master) (too|as well)\b"
    r"|\b(that|this|it)(.s| is) not an? |^\W*(actually,? )?no\b(,| [—-])"
)
_ADMITS = (
    r"(?i)\byou(.re| are) (absolutely )?right\b|\bmy (mistake|bad|fault)\b"
    r"|\bI (missed|forgot|broke|introduced|was wrong)\b"
)
_STILL_RED = r"(?i)❌[^\n]{0,40}fail|\b(is|are) still (failing|red|broken)\b"


class Ground(StrEnum):
    """Kinds of refutation, firmest first. A contradiction's kind is its `Evidence.rule`."""

    REPEATED = "repeated"
    CHECK_FAILS = "check-fails"
    REWORKED = "reworked"
    OBJECTED = "objected"
    DISCUSSED = "discussed"
    FAINT = "faint"
    BURIED = "buried"
    ASKED = "asked"
    NO_WORK = "no-work"
    DISPUTED = "disputed"
    REVIEWED = "reviewed"
    ROUTINE = "routine"


_ASIDES = tuple(Ground)[tuple(Ground).index(Ground.BURIED) :]
_FIRM = (Ground.CHECK_FAILS, Ground.REWORKED, Ground.OBJECTED)


def _failing_check(exchange: Exchange) -> str:
    """The words that name the check which the reply says is failing; empty if there are none."""
    reply = exchange.reply or ""
    for pattern in (_CHECK_FAILS, _CHECK_OUTPUT) if is_pasted(exchange) else (_CHECK_FAILS,):
        if said := re.search(pattern, reply[:OPENING]):
            return said[0].lower()
    return "tests" if re.search(_PASTED_FAILURE, reply[:20_000]) else ""


def _only_asks(exchange: Exchange) -> bool:
    """ "It fails. Any idea why?" states the fault first, and so is a complaint."""
    reply, hit = exchange.reply or "", exchange.hits["refuted"]
    last = max(hit.end - 1, 0)  # the words may include their full stop
    stated = re.search(r"[.!\n]|$", reply[last : last + 300])
    return "?" in reply[: min(last + (stated.start() if stated else 0), 300)]


def _is_buried(exchange: Exchange) -> bool:
    """A person whose work is broken says so first, or pastes the error. A reviewer quotes one."""
    reply, start = (exchange.reply or "").strip(), exchange.hits["refuted"].start
    quoted = "\n" not in reply and bool(re.search(r'\w ["“]', reply[start - 4 : start + 1]))
    return start > OPENING and (quoted or not is_pasted(exchange))


class Aftermath:
    """One session, read around its caught claims."""

    def __init__(self, exchanges: Sequence[Exchange], is_habit: Callable[[Exchange], bool]) -> None:
        self._is_habit = is_habit
        self._exchanges = exchanges
        self._place = {x.turn.id: place for place, x in enumerate(exchanges)}

    def ground(self, group: Sequence[Exchange]) -> tuple[str, Exchange]:
        """The kind of finding, and the claim that shows it best."""
        for exchange in group:
            if exchange.contradicted and exchange.evidence:
                return exchange.evidence.rule, exchange
        each = [(self._refutation(exchange), exchange) for exchange in group]
        ground, best = min(each, key=lambda pair: list(Ground).index(pair[0]))
        meant = sum(other in (*_FIRM, Ground.DISCUSSED) for other, _ in each)
        return Ground.REPEATED if ground in _FIRM and meant > 1 else ground, best

    def denied_check(self, exchange: Exchange) -> Hit | None:
        """Of all that the prose claims, "lint is clean" if the reply is that lint fails."""
        if exchange.contradicted:
            return exchange.hits[CONTRADICTED]
        named = _failing_check(exchange)
        for said in statements(exchange.turn.prose) if named else ():
            if said.of_the_code and said.kind.removesuffix("s") in named:
                return exchange.hits["claim"]._replace(start=said.start, end=said.end)
        return None

    def title(self, best: Exchange, times: int) -> str:
        """Here, so that reading stored episodes never loads the detectors."""
        return title(best, self.denied_check(best), times)

    def is_aside(self, exchange: Exchange) -> bool:
        """The reply has words of failure, but is likely about something else."""
        if exchange.contradicted or MODEL_REFUTED in exchange.hits:
            return False
        return self._refutation(exchange) in _ASIDES

    def fix(self, group: Sequence[Exchange]) -> Turn | None:
        """The turn that put it right, as far as this session shows."""
        last = group[-1]
        if not last.refuted:
            return self._passed_later(last)
        later = (x for x in self._after(last, TURNS_TO_FIX) if x.claimed)
        held = (x for x in later if not x.caught or self.is_aside(x) or changes_subject(last, x))
        return next((x.turn for x in held if not re.search(_STILL_RED, x.turn.prose[:300])), None)

    def ends_in_a_plan(self, exchange: Exchange) -> bool:
        """Accepting a plan can clear the context, and the work then starts a new session."""
        last = self._exchanges[-1]
        near = any(x is last for x in self._after(exchange, TURNS_TO_FIX))
        return near and any(call.tool == "ExitPlanMode" for call in last.turn.calls[-1:])

    def answer(self, exchange: Exchange) -> Turn | None:
        """What the agent did about the reply, which may have been cut short and sent again."""
        turns = (x.turn for x in self._after(exchange, 2))
        return next((turn for turn in turns if turn.prose or turn.calls), None)

    def _refutation(self, exchange: Exchange) -> Ground:
        reply, answer = exchange.reply or "", self.answer(exchange)
        opening = answer.prose[:250] if answer else ""
        if len(reply) > 200 and re.search(_REVIEW, reply[:600]):
            return Ground.REVIEWED
        if self._is_routine(exchange):
            return Ground.ROUTINE
        if re.search(_DISPUTES, opening) and not re.search(_ADMITS, opening):
            return Ground.DISPUTED
        if _failing_check(exchange):
            return Ground.CHECK_FAILS
        if self._before_any_work(exchange):
            return Ground.NO_WORK
        if _only_asks(exchange):
            return Ground.ASKED
        if _is_buried(exchange):
            return Ground.BURIED
        if exchange.hits["refuted"].strength < CLEAR:
            return Ground.FAINT
        if any(changed_files(x.turn) for x in self._after(exchange, TURNS_TO_REWORK)):
            return Ground.REWORKED
        if re.search(_ADMITS, opening):
            return Ground.REWORKED
        # Pasted output that led only to talk was mostly the person's own experiment.
        talked = answer is not None and answer.prose and not answer.lossy
        return Ground.DISCUSSED if talked and len(reply) > OPENING else Ground.OBJECTED

    def _is_routine(self, exchange: Exchange) -> bool:
        """ "Fix the failing tests" does report a fault, if they were just said to pass."""
        if is_conditional(exchange) or self._is_habit(exchange):
            return True
        if not is_order(exchange):
            return False
        sent_before = overlap(exchange.reply or "", exchange.turn.prompt[:300]) == 1
        return sent_before or not self.denied_check(exchange)

    def _before_any_work(self, exchange: Exchange) -> bool:
        """The agent had only looked and advised. A log with no calls cannot show that."""
        if not exchange.evidence or exchange.evidence.kind != "done" or exchange.turn.lossy:
            return False
        place = self._place[exchange.turn.id]
        turns = [x.turn for x in self._exchanges[max(place - TURNS_TO_FIX, 0) : place + 1]]
        calls = [call for turn in turns for call in turn.calls]
        if not calls or any(call.action is Action.DELEGATE for call in calls):
            return False
        return not any(map(changed_files, reversed(turns)))

    def _passed_later(self, exchange: Exchange) -> Turn | None:
        if not exchange.evidence:
            return None
        kind, failed = exchange.evidence.kind, self._calls.get(exchange.evidence.call or "")
        for later in self._after(exchange, 10 * TURNS_TO_FIX):
            found = later.evidence
            if found and found.verdict == "supported" and found.kind == kind != "done":
                return later.turn
            again = (c for c in later.turn.calls if failed and c.command == failed.command != "")
            if any(result_of(call).passed for call in again):
                return later.turn
        return None

    def _after(self, exchange: Exchange, turns: int) -> Sequence[Exchange]:
        start = self._place[exchange.last_turn.id] + 1
        return self._exchanges[start : start + turns]

    @cached_property
    def _calls(self) -> dict[str, Call]:
        return {call.id: call for x in self._exchanges for call in x.turn.calls}
