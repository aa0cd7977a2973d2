"""What the person keeps having to say, grouped across sessions.

One frustrated evening is not a rule: a candidate is ready after two separate sessions, or when
the person said to make it permanent. No text is stored, so none outlives its session.
"""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.ids import text_id
from muster.decisions.record import Answer, decide, latest
from muster.detect.findings import findings_db
from muster.history import template_lines
from muster.history.lookups import Message, message_of, messages_with
from muster.lessons.rule_remarks import (
    LONGEST_MESSAGE,
    RULE_WORDS,
    Remark,
    asks_permanence,
    remarks_in,
)

SESSIONS_NEEDED = 2
MESSAGES_READ = 2_000
"""The latest messages that hold one of the rule words."""

KIND = "rule-candidate"


@dataclass(frozen=True, slots=True)
class Saying:
    """One remark, and the turn that it opened."""

    remark: Remark
    turn: str
    session: str
    agent: str
    project: str
    folder: str
    at: datetime
    part_of: str | None = None
    """The id that its turn had before it was divided. Decisions know the saying by that."""

    @classmethod
    def of(cls, remark: Remark, said: Message) -> "Saying":
        where = said.turn, said.session, said.agent, said.project, said.folder
        return cls(remark, *where, datetime.fromisoformat(said.at), said.part_of)

    @property
    def id(self) -> str:
        return text_id(f"{self.part_of or self.turn} {self.remark.text}", 8)


@dataclass(frozen=True, slots=True)
class RuleCandidate:
    sayings: tuple[Saying, ...]
    """Oldest first."""
    settled: Answer | None = None

    @property
    def id(self) -> str:
        return self.sayings[0].id

    @property
    def text(self) -> str:
        """The latest wording that was an instruction rather than a statement."""
        instructions = [one for one in self.sayings if one.remark.against is not None]
        return (instructions or self.sayings)[-1].remark.text

    @property
    def sessions(self) -> int:
        return len({saying.session for saying in self.sayings})

    @property
    def permanent(self) -> bool:
        return any(saying.remark.permanent for saying in self.sayings)

    @property
    def lasting(self) -> bool:
        return any(saying.remark.lasting for saying in self.sayings)

    @property
    def state(self) -> str:
        """ready, waiting, promoted or dismissed."""
        if self.settled:
            return self.settled.answer
        return "ready" if self.permanent or self.sessions >= SESSIONS_NEEDED else "waiting"

    def answer(self, state: str, **detail: str) -> Answer:
        """Names every saying, so that it still holds when older history joins the group."""
        return Answer(KIND, self.id, state, {"sayings": [s.id for s in self.sayings], **detail})


def candidates(home: Home) -> list[RuleCandidate]:
    """Ready ones first, and of those the most often said."""
    if not home.history_db.exists():
        return []
    with findings_db(home) as db:
        groups = _grouped(sorted(_sayings(db), key=lambda saying: (saying.at, saying.turn)))
    settled = {id: one for one in latest(home, KIND).values() for id in one.detail["sayings"]}
    found = [
        RuleCandidate(tuple(group), next((settled[s.id] for s in group if s.id in settled), None))
        for group in groups
    ]
    found.sort(key=lambda one: (one.state == "ready", one.sessions, one.sayings[-1].at))
    return found[::-1]


def candidate_named(home: Home, id: str) -> RuleCandidate:
    for candidate in candidates(home):
        if any(saying.id == id.lower() for saying in candidate.sayings):
            return candidate
    raise MusterError(f"There is no rule candidate {id!r}", hint="`muster rules` lists them.")


def dismiss(home: Home, candidate: RuleCandidate) -> None:
    decide(home, "Dismissed a rule candidate", candidate.answer("dismissed"))


def said_in(db: sqlite3.Connection, message: Message) -> str:
    return template_lines.blanked(db, message.session, message.prompt).strip()


def _sayings(db: sqlite3.Connection) -> Iterator[Saying]:
    messages = messages_with(db, (*RULE_WORDS.split(), "now on"), LONGEST_MESSAGE, MESSAGES_READ)
    found = {one.turn: (one, remarks_in(said_in(db, one))) for one in messages}
    for message, remarks in list(found.values()):
        # "Make that permanent", on its own, is about the message before it.
        if not remarks and message.previous and asks_permanence(said_in(db, message)):
            before = message_of(db, message.previous)
            if before and before.origin == "person":
                found[before.turn] = (before, remarks_in(said_in(db, before), permanent=True))
    for message, remarks in found.values():
        yield from (Saying.of(remark, message) for remark in remarks)


def _grouped(sayings: list[Saying]) -> list[list[Saying]]:
    """Each joins the earliest group whose first remark it repeats, so groups cannot drift."""
    groups: list[list[Saying]] = []
    about: dict[str, list[int]] = {}
    for saying in sayings:
        near = sorted({place for term in saying.remark.subject for place in about.get(term, ())})
        same = next((n for n in near if saying.remark.repeats(groups[n][0].remark)), None)
        if same is not None:
            groups[same].append(saying)
            continue
        for term in saying.remark.subject:
            about.setdefault(term, []).append(len(groups))
        groups.append([saying])
    return groups
