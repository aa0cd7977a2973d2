"""What a ledger holds: lessons, the entries that word them, and the cues that call them up."""

from dataclasses import dataclass
from enum import StrEnum


class EntryState(StrEnum):
    CLAUSE = "clause"
    OBSERVATION = "observation"
    RETIRED = "retired"


class Severity(StrEnum):
    """The kinds of mistake that become a clause at first sight."""

    FAKE_DATA = "fake-data"
    HIDDEN_FEATURE = "hidden-feature"
    WEAKENED_TESTS = "weakened-tests"
    DATA_LOSS = "data-loss"
    SECURITY = "security"
    BROKEN_PRESERVE = "broken-preserve"
    FRONTEND_ONLY = "frontend-only"
    HIGH = "high"
    """One of the seven, unnamed: the only word that the file itself has for them."""


@dataclass(frozen=True, slots=True)
class Lesson:
    when: str
    dont: str
    instead: str

    @classmethod
    def typed(cls, when: str, dont: str, instead: str) -> "Lesson":
        return cls(plain(when), plain(dont), plain(instead))

    def reworded(self, when: str | None, dont: str | None, instead: str | None) -> "Lesson":
        """With those of the three that are given."""
        return self.typed(
            self.when if when is None else when,
            self.dont if dont is None else dont,
            self.instead if instead is None else instead,
        )

    @property
    def fields(self) -> dict[str, str]:
        return {"WHEN": self.when, "DON'T": self.dont, "INSTEAD": self.instead}

    @property
    def text(self) -> str:
        return f"{self.when} {self.dont} {self.instead}"


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    id: str
    state: EntryState
    lesson: Lesson
    seen: int = 1
    severity: str = ""
    source: str = ""
    stale: bool = False
    flags: tuple[str, ...] = ()
    """Whatever else stood in its parentheses."""
    notes: tuple[tuple[str, str], ...] = ()
    """Fields that the format does not define, kept when the entry is rewritten."""


@dataclass(frozen=True, slots=True)
class Cues:
    """What calls a clause up when the request does not use its words. Kept outside the file."""

    words: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    always: bool = False

    @property
    def described(self) -> list[str]:
        kinds = {"words": self.words, "paths": self.paths, "commands": self.commands}
        lines = [f"{kind}: {', '.join(cues)}" for kind, cues in kinds.items() if cues]
        return ["always in this project", *lines] if self.always else lines

    def __or__(self, other: "Cues") -> "Cues":
        return Cues(
            tuple(dict.fromkeys(self.words + other.words)),
            tuple(dict.fromkeys(self.paths + other.paths)),
            tuple(dict.fromkeys(self.commands + other.commands)),
            self.always or other.always,
        )


@dataclass(frozen=True, slots=True)
class Clause:
    """A lesson that can be carried into a task."""

    ref: str
    """Unique across ledgers."""
    label: str
    """What a person calls it: L3, private/L3 or all/L3."""
    lesson: Lesson
    cues: Cues = Cues()
    confirmed: bool = True


# An agent would read these, and the person who confirms the text could not.
_INVISIBLE = dict.fromkeys(
    [
        *range(0x09),
        *range(0x0E, 0x1C),
        *range(0x7F, 0x85),
        *range(0x86, 0xA0),
        *range(0x202A, 0x202F),
        *range(0x2060, 0x206A),
        *range(0xD800, 0xE000),
        *range(0xE0000, 0xE01F0),
        0x200B,
        0xFEFF,
    ]
)


def plain(text: str) -> str:
    """One line of visible characters, so that a value can never start an entry of its own."""
    return " ".join(text.translate(_INVISIBLE).split())


def cue_list(text: str) -> tuple[str, ...]:
    """Cues as people type them, with commas between."""
    return tuple(dict.fromkeys(filter(None, map(plain, text.replace("，", ",").split(",")))))
