"""Turns and calls while a log is being read, when a later record may still change them.

None is a dataclass: the stop hook reads a log, and that import would be a tenth of its cost.
"""

from typing import NamedTuple

from muster.logs.turn import Action, Assertions, Origin, Outcome


class DraftTurn:
    ordinal: int | None = None
    """The source's own count of records, by which a fork says where it branched."""
    branches: tuple[str, int] | None = None
    """The session and ordinal before which `previous` is to be found."""
    prose = ""
    rest: "DraftTurn | None" = None
    """For the part of a turn before the person broke in: the rest, which keeps the turn's id."""
    idle = False
    """A harness's message that the agent has not acted on. So far it is no turn."""

    def __init__(
        self,
        id: str,
        session: str,
        origin: Origin,
        prompt: str,
        at: str,
        previous: str | None,
        folder: str,
        model: str,
    ) -> None:
        self.id, self.session, self.previous = id, session, previous
        self.origin, self.prompt = origin, prompt
        self.at = self.ended = at
        self.folder, self.model = folder, model


class DraftCall:
    outcome = Outcome.NO_RESULT
    exit_code: int | None = None
    output = ""
    cut = cosmetic = False
    remark = ""
    assertions: Assertions | None = None

    def __init__(
        self,
        id: str,
        ref: str,
        turn: str | None,
        session: str,
        subagent: str,
        at: str,
        tool: str,
        action: Action,
        shell: str,
        folder: str,
        paths: str,
        command: str,
    ) -> None:
        self.id, self.turn, self.session, self.subagent, self.at = id, turn, session, subagent, at
        self.whole_turn = turn
        """`turn` changes if the person breaks in later. This does not."""
        self.ref = ref
        """The client's own id for the call."""
        self.tool, self.action, self.shell = tool, action, shell
        self.folder, self.paths, self.command = folder, paths, command


class Batch(NamedTuple):
    """What has changed in a transcript since the last batch."""

    agent: str
    lossy: bool
    remote: str
    turns: list[DraftTurn]
    calls: list[DraftCall]
    began: str = ""
    """The first time in its log."""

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
