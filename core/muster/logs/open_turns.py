"""Turns and calls while a log is being read, when a later record may still change them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from muster.logs.turn import Action, Assertions, Origin, Outcome


@dataclass(eq=False)
class DraftTurn:
    id: str
    session: str
    origin: Origin
    prompt: str
    at: str
    previous: str | None
    folder: str
    model: str
    ended: str = field(init=False)
    ordinal: int | None = None
    """The source's own count of records, by which a fork says where it branched."""
    branches: tuple[str, int] | None = None
    """The session and ordinal before which `previous` is to be found."""
    prose: str = ""
    rest: "DraftTurn | None" = None
    """For the part of a turn before the person broke in: the rest, which keeps the turn's id."""
    idle: bool = False
    """A harness's message that the agent has not acted on. So far it is no turn."""

    def __post_init__(self) -> None:
        self.ended = self.at


@dataclass(eq=False)
class DraftCall:
    id: str
    ref: str
    """The client's own id for the call."""
    turn: str | None
    session: str
    subagent: str
    at: str
    tool: str
    action: Action
    shell: str
    folder: str
    paths: str
    command: str
    whole_turn: str | None = field(init=False)
    """`turn` changes if the person breaks in later. This does not."""
    outcome: Outcome = Outcome.NO_RESULT
    exit_code: int | None = None
    output: str = ""
    cut: bool = False
    cosmetic: bool = False
    remark: str = ""
    assertions: Assertions | None = None

    def __post_init__(self) -> None:
        self.whole_turn = self.turn


class Batch(NamedTuple):
    """What has changed in a transcript since the last batch."""

    agent: str
    lossy: bool
    remote: str
    turns: list[DraftTurn]
    calls: list[DraftCall]
    began: str = ""
    """The first time in its log."""
    rank: int = 0
    credentials: frozenset[tuple[str, str]] = frozenset()
    """A session, and the variable of a real secret in its log, or an empty name."""

    def drafts(self) -> list[DraftTurn | DraftCall]:
        return [*self.turns, *self.calls]


class Bookmark(NamedTuple):
    """The start of a turn, and all that a reader needs to go on from there."""

    offset: int
    line: int
    session: str
    folder: str
    model: str
    previous: str | None
    notes: dict[str, str]
