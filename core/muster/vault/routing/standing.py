"""All that the person needs to settle one inbox line."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from muster.base.errors import MusterError
from muster.vault.catalog import notes_of
from muster.vault.folder import Vault
from muster.vault.inbox import InboxLine
from muster.vault.meaning.comparing import clash, whole_clash
from muster.vault.note import Note, read_note
from muster.vault.routing.journal import waits
from muster.vault.routing.superseding import resembled
from muster.vault.routing.surroundings import surroundings
from muster.vault.stores import MemoryStore
from muster.vault.truth.disagreements import Disagreement


@dataclass(frozen=True, slots=True)
class InboxStanding:
    suggested: list[Note]
    disagreements: list[Disagreement]
    """Those that code is sure of, or that the model confirmed."""
    doubts: list[Disagreement]
    files: dict[str, str]
    """Every note that could take it, with all that the note is called."""
    lacks_project_note: bool
    claimed: bool
    """Some suggested note has a real claim, and is not only the least unlike."""


def standing_of(vault: Vault, line: InboxLine, others: Sequence[MemoryStore] = ()) -> InboxStanding:
    with surroundings(vault, others) as around:
        ownership = around.ownership(line)
        found = around.disagreements(line, ownership.owner, ownership.named)
        files, catalog = around.files(line), around.owners.catalog
    notes = []
    for file in ownership.suggestions:
        with suppress(MusterError):  # lint reports a note that cannot be read
            notes.append(read_note(vault, file))
    reason = waiting.reason if (waiting := waits(vault).get(line.source)) else ""
    real = [x for x in found if x.clash.sure or re.search(rf"{re.escape(x.place)}\b", reason)]
    doubts = [one for one in found if one not in real]
    for note in notes:
        if (old := resembled(note, line.fact)) and all(x.line != old for x in real):
            how = clash(line.fact, old.text) or whole_clash(line.fact, old.text)
            doubts = [one for one in doubts if one.line != old]
            among = real if note.file == ownership.owner else doubts
            among.insert(0, Disagreement(note, old, how))
    lacks = bool(line.project) and not notes_of(catalog, line.project)
    return InboxStanding(notes, real, doubts, files, lacks, bool(ownership.claimants))
