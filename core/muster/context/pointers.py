"""Pointing an agent to the documents that triggers.md names."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from muster.base.inside import is_inside
from muster.base.words import phrase
from muster.context.briefing import ContextTier, Piece, worded
from muster.context.reminders import Reminder
from muster.vault.triggers import Trigger, read_triggers, target_fault

Shown = Callable[[Path], str]
"""Gives a path as the agent can open it."""


class Pointer(NamedTuple):
    """One document of one trigger."""

    file: Path
    trigger: Trigger
    target: str

    def piece(self, shown: Shown, why: str = "") -> Piece:
        document = shown(self.file.parent / self.target) + "/" * self.target.endswith("/")
        heading = "Documents for this work, named in"
        return Piece(ContextTier.TRIGGER, heading, shown(self.file), f"See {document}", why)

    def reminder(self, shown: Shown) -> Reminder | None:
        """For a trigger that a path or a command sets off. Its document may be written later."""
        paths, commands = self.trigger.paths, self.trigger.commands
        document = self.file.parent / self.target
        if not ((paths or commands) and is_inside(self.file.parent, document)):
            return None
        piece = self.piece(shown)
        return Reminder(
            piece.key, worded([piece]), paths, commands, document=os.path.realpath(document)
        )


def pointers_in(file: Path) -> list[Pointer]:
    return [Pointer(file, row, target) for row in read_triggers(file) for target in row.targets]


def by_keyword(pointers: Iterable[Pointer], said: str, shown: Shown) -> list[Piece]:
    """`said` is the prompt as a `phrase`."""
    found: dict[str, Piece] = {}
    for pointer in pointers:
        keyword = next((one for one in pointer.trigger.keywords if phrase(one) in said), None)
        if keyword and not target_fault(pointer.file.parent, pointer.target):
            piece = pointer.piece(shown, f"keyword {keyword}")
            found[piece.key] = piece
    return list(found.values())
