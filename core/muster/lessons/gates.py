"""The four gates. Code fails what it can tell, and lays out history for the person to judge."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from muster.base.home import Home
from muster.base.text import count
from muster.base.words import words
from muster.detect.findings import findings_db
from muster.history.store import get_turn, reply_to
from muster.ledger.carrying import Matcher, Task
from muster.ledger.changing import ClauseProposal, Fault, Gate, GateFailed, faults, require_sound
from muster.ledger.entry import Clause, Lesson
from muster.lessons import past_tasks

MISTAKES_TRIED = 100
QUOTED_WORDS = 8
TOO_OFTEN = 0.25


class GateGrade(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    DOUBTFUL = "doubtful"
    UNKNOWN = "unknown"
    """History has nothing to say."""


_GLYPHS = {
    GateGrade.PASSED: "✓",
    GateGrade.FAILED: "✗",
    GateGrade.DOUBTFUL: "!",
    GateGrade.UNKNOWN: "?",
}
_QUESTIONS = {
    Gate.ACTIONABILITY: "Concrete?",
    Gate.REPLAY: "In time?",
    Gate.GENERALIZATION: "General?",
    Gate.OVER_REACH: "Focused?",
}


@dataclass(frozen=True, slots=True)
class GateResult:
    gate: Gate
    standing: GateGrade
    text: str
    examples: tuple[str, ...] = ()
    """Log text, for the screen only."""

    def __str__(self) -> str:
        return f"{_GLYPHS[self.standing]} {_QUESTIONS[self.gate]:<10}{self.text}"


@dataclass(frozen=True, slots=True)
class _Trials:
    """What a wording is tried on."""

    sources: Sequence[Task] = ()
    clean: Sequence[Task] = ()
    mistakes: Sequence[past_tasks.Mistake] = ()


class Gates:
    """Reads history once, when first asked, so that each new wording is judged as it is typed."""

    def __init__(self, home: Home, proposal: ClauseProposal) -> None:
        self._home, self._start = home, proposal
        self._turns = {one.turn for one in proposal.sightings if one.turn}

    @cached_property
    def _trials(self) -> _Trials:
        if not self._home.history_db.exists():
            return _Trials()
        project = self._start.ledger_id.project
        with findings_db(self._home) as db:
            mistakes = past_tasks.mistakes(self._home, db, project, MISTAKES_TRIED)
            return _Trials(
                [task for turn in self._turns if (task := past_tasks.task_of(db, turn))],
                past_tasks.clean_tasks(db, project),
                [mistake for mistake in mistakes if mistake.turn not in self._turns],
            )

    @cached_property
    def _logged(self) -> set[str]:
        if not (self._turns and self._home.history_db.exists()):
            return set()
        with findings_db(self._home) as db:
            runs = {run for turn in self._turns for run in _runs(*_texts(db, turn))}
        # An agent may have repeated a carried clause, which does not make its words the log's.
        return runs - _runs(*self._start.lesson.fields.values())

    def require(self, proposal: ClauseProposal) -> None:
        require_sound(proposal.lesson, proposal.source)
        if fault := self._quotation(proposal.lesson):
            raise GateFailed(fault)

    def findings(self, proposal: ClauseProposal) -> list[GateResult]:
        """One for each gate, up to the first that fails."""
        found = [*faults(proposal.lesson), *filter(None, [self._quotation(proposal.lesson)])]
        failed = {f.gate: GateResult(f.gate, GateGrade.FAILED, f.why) for f in reversed(found)}
        if Gate.ACTIONABILITY in failed:
            return [failed[Gate.ACTIONABILITY]]
        clause = Clause("", "", proposal.lesson, proposal.cues)
        first = [GateResult(Gate.ACTIONABILITY, GateGrade.PASSED, "no field is vague")]
        first.append(self._replay(clause))
        if Gate.GENERALIZATION in failed:
            return [*first, failed[Gate.GENERALIZATION]]
        return [*first, self._generalization(clause, proposal), self._over_reach(clause)]

    def _quotation(self, lesson: Lesson) -> Fault | None:
        for name, text in lesson.fields.items():
            if _runs(text) & self._logged:
                why = f"{name} quotes the conversation, and a ledger never holds log text"
                return Fault(Gate.GENERALIZATION, why, "Say it in general words of your own.")
        return None

    def _replay(self, clause: Clause) -> GateResult:
        if not (sources := self._trials.sources):
            return GateResult(Gate.REPLAY, GateGrade.UNKNOWN, "no source turn to try it on")
        matcher = Matcher([clause])
        if fits := [fit for task in sources for fit in matcher.fitting(task)]:
            text = f"reaches the source turn: {fits[0].why}"
            return GateResult(Gate.REPLAY, GateGrade.PASSED, text)
        text = "misses the task it came from: name a word, path or command"
        return GateResult(Gate.REPLAY, GateGrade.DOUBTFUL, text)

    def _generalization(self, clause: Clause, proposal: ClauseProposal) -> GateResult:
        mistakes, sessions = self._trials.mistakes, len(proposal.sessions)
        matcher = past_tasks.by_its_own_fit(clause)
        alike = [one.title for one in mistakes if one.repeats(matcher, proposal.sightings)]
        text = f"fits {len(alike)} of {count(len(mistakes), 'other mistake')}"
        text = text if mistakes else "no other mistake to try it on"
        text = f"seen in {sessions} sessions; {text}" if sessions > 1 else text
        standing = GateGrade.PASSED if alike or sessions > 1 else GateGrade.UNKNOWN
        return GateResult(Gate.GENERALIZATION, standing, text, tuple(alike[:2]))

    def _over_reach(self, clause: Clause) -> GateResult:
        if not (clean := self._trials.clean):
            return GateResult(
                Gate.OVER_REACH, GateGrade.UNKNOWN, "no task that went well to try it on"
            )
        matcher = Matcher([clause])
        hit = sum(bool(matcher.fitting(task)) for task in clean)
        text = f"interrupts {hit} of {count(len(clean), 'task')} that went well"
        often = hit > TOO_OFTEN * len(clean)
        return GateResult(Gate.OVER_REACH, GateGrade.DOUBTFUL if often else GateGrade.PASSED, text)


def quotes(text: str, logged: Sequence[str]) -> bool:
    return not _runs(text).isdisjoint(_runs(*logged))


def _texts(db: sqlite3.Connection, turn_id: str) -> list[str]:
    turn, reply = get_turn(db, turn_id), reply_to(db, turn_id)
    if turn is None:
        return []
    outputs = [call.output for call in turn.calls if call.command]
    return [turn.prompt, turn.prose, reply.prompt if reply else "", *outputs]


def _runs(*texts: str) -> set[str]:
    return {
        " ".join(found[at : at + QUOTED_WORDS])
        for found in (words(text[:20_000]) for text in texts)
        for at in range(len(found) - QUOTED_WORDS + 1)
    }
