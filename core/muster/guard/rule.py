"""A guard rule, as `guard-rules.json` spells it."""

import re
from dataclasses import dataclass
from enum import StrEnum


class Mode(StrEnum):
    OFF = "off"
    SHADOW = "shadow"
    ENFORCE = "enforce"


class Shell(StrEnum):
    BASH = "bash"
    POWERSHELL = "powershell"
    CMD = "cmd"


class WatchedClaim(StrEnum):
    DONE = "done"
    """Saying that the work is done, without the rule's check."""
    CONTRADICTED = "contradicted"


@dataclass(frozen=True, slots=True)
class Pattern:
    """Fits a simple command when every key that is set does. Of a list, any one entry is enough."""

    program: tuple[str, ...] = ()
    shell: tuple[Shell, ...] = ()
    subcommand: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    and_options: tuple[str, ...] = ()
    without_options: tuple[str, ...] = ()
    value_options: tuple[str, ...] = ()
    """Options whose value is the next word, for a program that `programs` does not know."""
    operands: tuple[str, ...] = ()
    no_operands: bool = False
    command: tuple[str, ...] = ()
    """All of its words, joined by spaces."""
    projects: tuple[str, ...] = ()
    """For an exception: the names or keys of the only projects where it holds."""

    def __post_init__(self) -> None:
        if not any(getattr(self, key) for key in self.__dataclass_fields__):
            raise ValueError("an empty pattern would fit every command")
        if not all(map(str.strip, self.subcommand)):
            raise ValueError("a subcommand is empty")
        for program in self.program:
            if not re.fullmatch(r"[^\s/\\]+", program):
                raise ValueError(f"program is one name, such as git, and not {program!r}")
        for option in (*self.options, *self.and_options, *self.without_options):
            if not re.fullmatch(r"[-/]\S+", option):
                raise ValueError(f"an option is one word that starts with a dash, not {option!r}")


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    reason: str
    instead: str
    match: tuple[Pattern, ...] = ()
    must_match: tuple[str, ...] = ()
    must_not_match: tuple[str, ...] = ()
    mode: Mode = Mode.SHADOW
    folders: tuple[str, ...] = ()
    """When set, one operand must be one of these folders."""
    exceptions: tuple[Pattern, ...] = ()
    projects: tuple[str, ...] = ()
    """Names or keys. Empty means everywhere."""
    clause: str = ""
    """The ledger clause that it came from."""
    destructive: bool = False
    """What it stops cannot be taken back, so waiting for ten firings may cost too much."""
    requires: str = ""
    """A check. The rule fires only if that has not passed since the last edit that matters."""
    claim: WatchedClaim | None = None
    """In place of `match`. To block is then to send the agent back."""
    scripted: bool = False
    """Send the agent back in a scripted run too."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,63}", self.id):
            raise ValueError(f"an id is one word such as no-force-push, and not {self.id!r}")
        needed = {
            None: ("match", "must_match", "must_not_match"),
            WatchedClaim.DONE: ("requires",),
            WatchedClaim.CONTRADICTED: (),
        }
        for key in ("reason", "instead", *needed[self.claim]):
            if not getattr(self, key):
                raise ValueError(f"{key} is empty in rule {self.id}")
        if self.claim and (self.match or self.must_match or self.exceptions):
            raise ValueError(f"rule {self.id} is about a claim, so it can match no command")
        if not all(pattern.program for pattern in self.match):
            raise ValueError(f"each match of rule {self.id} needs a program")
        if any(pattern.projects for pattern in self.match):
            raise ValueError(f"projects belongs to rule {self.id} or an exception, not to a match")

    @property
    def blocks(self) -> bool:
        return self.mode is Mode.ENFORCE

    @property
    def needs_evidence(self) -> bool:
        """A command's text does not settle it: the conversation must be read."""
        return bool(self.requires or self.claim)
