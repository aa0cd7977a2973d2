"""A lesson that waits for the person. Proposing never touches a ledger."""

import hashlib
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime

from muster.base import clock
from muster.base.change import read_bytes
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.locks import locked
from muster.decisions.record import Answer, decide, latest
from muster.ledger.changes.wording import require_sound
from muster.ledger.confirmations import (
    Sighting,
    ledger_detail,
    project_renamer,
    sessions_of,
    stored_cues,
    stored_ledger,
)
from muster.ledger.entry import Cues, Lesson, Severity
from muster.ledger.file.parsing import MAX_BYTES
from muster.ledger.ledger_id import LedgerId

MOVED_ON = "! The ledger was edited while this waited. The diff is against the file as it now is."

_KIND, _PENDING = "proposal", "pending"


@dataclass(frozen=True, slots=True)
class ClauseProposal:
    ledger_id: LedgerId
    lesson: Lesson
    source: str
    sightings: tuple[Sighting, ...] = ()
    cues: Cues = field(default_factory=Cues)
    severity: Severity | None = None
    permanent: bool = False
    named: bool = False
    """The ledger was named outright, so there is no asking where it should live."""
    id: str = ""
    """Empty for a draft that goes straight to the confirm stop."""
    at: datetime | None = None
    file_digest: str = ""

    @property
    def sessions(self) -> frozenset[str]:
        return sessions_of(self.sightings)

    @property
    def skips_observation(self) -> bool:
        return self.permanent or self.severity is not None or len(self.sessions) > 1

    @property
    def ledger_moved_on(self) -> bool:
        return bool(self.id) and _digest(self.ledger_id) != self.file_digest

    def closed(self, how: str) -> tuple[Answer, ...]:
        return (Answer(_KIND, self.id, how),) if self.id else ()


def propose(home: Home, draft: ClauseProposal) -> ClauseProposal:
    """Put a draft in the queue. Proposing the same thing twice gives the first one back."""
    require_sound(draft.lesson, draft.source)
    with locked(home, "proposal"):
        for waiting in pending(home):
            if replace(waiting, id="", at=None, file_digest="") == draft:
                return waiting
        number = len(latest(home, _KIND)) + 1
        proposal = replace(
            draft, id=f"P{number}", at=clock.now(), file_digest=_digest(draft.ledger_id)
        )
        detail = asdict(proposal) | {"ledger": ledger_detail(draft.ledger_id), "at": None}
        del detail["ledger_id"]
        answer = Answer(_KIND, proposal.id, _PENDING, detail)
        decide(home, f"Proposed {proposal.id}", answer, by_person=False)
    return proposal


def pending(home: Home) -> list[ClauseProposal]:
    """Oldest first."""
    return [_stored(home, a) for a in latest(home, _KIND).values() if a.answer == _PENDING]


def find_proposal(home: Home, proposal_id: str) -> ClauseProposal:
    answer = latest(home, _KIND).get(proposal_id.strip().upper())
    if answer is None or answer.answer != _PENDING:
        state = f"was already {answer.answer}" if answer else "is not a proposal"
        raise MusterError(f"{proposal_id} {state}", hint="`muster ledger list` shows what waits.")
    return _stored(home, answer)


def reject(home: Home, proposal: ClauseProposal) -> None:
    decide(home, f"Rejected {proposal.id}", *proposal.closed("rejected"))


def _stored(home: Home, answer: Answer) -> ClauseProposal:
    detail = answer.detail
    return ClauseProposal(
        stored_ledger(detail["ledger"], project_renamer(home)),
        Lesson(**detail["lesson"]),
        detail["source"],
        tuple(Sighting(**one) for one in detail["sightings"]),
        stored_cues(detail["cues"]),
        Severity(detail["severity"]) if detail["severity"] else None,
        detail["permanent"],
        detail["named"],
        answer.item,
        answer.at,
        detail["file_digest"],
    )


def _digest(ledger_id: LedgerId) -> str:
    return hashlib.sha256(read_bytes(ledger_id.path, MAX_BYTES) or b"").hexdigest()[:16]
