"""What every agent's log becomes: turns, and the tool calls inside them."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    OK = "ok"
    FAILED = "failed"
    DENIED = "denied"
    INTERRUPTED = "interrupted"
    BACKGROUND = "background"
    NO_RESULT = "no result"


class Action(StrEnum):
    """What a tool does, whatever its agent calls it."""

    RUN = "run"
    EDIT = "edit"
    READ = "read"
    DELEGATE = "delegate"
    OTHER = "other"


class Origin(StrEnum):
    """Who started a turn."""

    PERSON = "person"
    SCRIPT = "script"
    """A prompt that is known to be scheduled or generated: a message, but never a complaint."""
    MACHINE = "machine"
    """No prompt at all: a notification, or work logged before the first message."""


class Assertions(NamedTuple):
    """What one edit did to test files, net. A reworded assertion is neither removed nor added."""

    removed: int = 0
    added: int = 0
    weakened: int = 0
    """Exact assertions that gave way to loose ones, such as `is not None`."""


class Call(NamedTuple):
    id: str
    tool: str
    action: Action
    outcome: Outcome
    command: str = ""
    shell: str = "bash"
    """bash or powershell."""
    paths: tuple[str, ...] = ()
    folder: str = ""
    exit_code: int | None = None
    output: str = ""
    """The head, every summary line from the middle, and the tail."""
    cut: bool = False
    subagent: str = ""
    """The id of the subagent that made the call; empty for the main agent."""
    at: datetime | None = None
    remark: str = ""
    """What the main agent said between this call and its next. Closing words are not here."""
    assertions: Assertions | None = None
    """For an edit that changed how much a test file checks."""
    cosmetic: bool = False
    """An edit that is known to have changed only comments and blank lines."""


class Turn(NamedTuple):
    id: str
    """From the source's own message id, so that it survives a fork, a move and a re-import."""
    agent: str
    session: str
    """The agent's own id for the session."""
    position: int
    """Counts from 1 within the session."""
    origin: Origin
    prompt: str
    prose: str
    """The agent's closing words."""
    at: datetime
    ended: datetime
    previous: str | None = None
    """The turn that this prompt follows. After a fork, that is in another session."""
    project: str = ""
    """The project's key: see `muster.base.project`."""
    folder: str = ""
    model: str = ""
    calls: tuple[Call, ...] = ()
    """In time order, subagents' calls included."""
    lossy: bool = False
    """The log may lack calls or their results, so a missing check proves nothing."""
