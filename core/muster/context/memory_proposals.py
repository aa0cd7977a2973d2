"""An agent writes to lasting memory only by proposing. The person decides."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from muster.base import clock
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.inside import read_inside
from muster.base.redact import redact
from muster.base.text import printable
from muster.context.repo_memory import FOLDER
from muster.decisions.record import Answer, answers, decide

KIND = "memory"
MAX_TEXT = 600
MAX_WAITING = 20
"""In one repository, so that a looping agent cannot flood the review."""
TOPICS = {
    "pattern": "Learned patterns",
    "decision": "Architectural decisions",
    "issue": "Known issues",
}


@dataclass(frozen=True, slots=True)
class MemoryProposal:
    id: str
    root: Path
    topic: str
    text: str
    at: datetime
    state: str = "waiting"
    """Then accepted or dropped."""


def propose(home: Home, root: Path, topic: str, text: str) -> MemoryProposal:
    """The same words again are the same proposal, whatever became of it."""
    text = entry_text(text)
    key = f"{root}\n{text.casefold()}".encode(errors="replace")
    proposal = MemoryProposal(
        f"M{hashlib.sha256(key).hexdigest()[:6]}", root, topic, text, clock.now()
    )
    known = _all(home)
    if proposal.id in known:
        return known[proposal.id]
    if sum(one.root == root and one.state == "waiting" for one in known.values()) >= MAX_WAITING:
        raise MusterError(
            f"{MAX_WAITING} proposals for {root} are waiting already",
            hint="Leave it until the user has been through them in `muster`.",
        )
    detail = {"root": str(root), "topic": topic, "text": text}
    decide(home, "Proposed a memory", Answer(KIND, proposal.id, "waiting", detail), by_person=False)
    return proposal


def waiting(home: Home) -> list[MemoryProposal]:
    """The oldest first."""
    return [proposal for proposal in _all(home).values() if proposal.state == "waiting"]


def find(home: Home, proposal_id: str) -> MemoryProposal:
    for proposal in waiting(home):
        if proposal.id.lower() == proposal_id.strip().lower():
            return proposal
    raise MusterError(
        f"No proposal {proposal_id} is waiting", hint="`muster context proposals` lists them."
    )


def entry_text(typed: str) -> str:
    text = " ".join(printable(redact(typed[: MAX_TEXT * 20])).split())
    if not 0 < len(text) <= MAX_TEXT:
        raise MusterError(
            f"A memory needs 1 to {MAX_TEXT} characters",
            hint="Say the fact in a line or two, and name the document that has the rest.",
        )
    return text.replace("<!--", "<! --")  # an open comment would hide every later entry


def memory_change(proposal: MemoryProposal) -> Change:
    if not proposal.root.is_dir():
        raise MusterError(f"{proposal.root} no longer exists", hint="Drop the proposal.")
    title = TOPICS[proposal.topic]
    path = proposal.root / FOLDER / f"{title.lower().replace(' ', '-')}.md"
    document = read_inside(proposal.root, path)
    text = document.text if document.text.strip() else f"# {title}\n\n"
    gap = "" if text.endswith("\n") else "\n"
    return document.edited(f"{text}{gap}- {clock.today()}: {proposal.text}\n")


def accept(home: Home, proposal: MemoryProposal, change: Change) -> None:
    """`change` is the one that the person saw."""
    summary = f"Added a memory to {change.path.name}"
    decide(home, summary, Answer(KIND, proposal.id, "accepted"), changes=[change])


def drop(home: Home, proposal: MemoryProposal) -> None:
    decide(home, "Dropped a proposed memory", Answer(KIND, proposal.id, "dropped"))


def _all(home: Home) -> dict[str, MemoryProposal]:
    history = answers(home, KIND)
    states = {answer.item: answer.answer for answer in history}
    return {
        a.item: MemoryProposal(
            a.item,
            Path(a.detail["root"]),
            a.detail["topic"],
            a.detail["text"],
            a.at,
            states[a.item],
        )
        for a in history
        if a.answer == "waiting"
    }
