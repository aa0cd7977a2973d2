"""What the vault says about one repository, for an agent that starts work in it."""

from datetime import date
from typing import NamedTuple

from muster.base import clock
from muster.base.inside import is_inside
from muster.base.project import project_name
from muster.vault.folder import INBOX, Vault
from muster.vault.inbox import InboxLine, read_inbox
from muster.vault.note import NEVER_DRIFT, NOW, Note
from muster.vault.now_block import is_active, is_stale, now_date
from muster.vault.repo_notes.lookup import slug, tied_notes

MAX_NOTES = 20


class ProjectNow(NamedTuple):
    file: str
    title: str
    now: list[str]
    never_drift: list[str]
    as_of: date | None
    stale: bool


class RepositoryMemory(NamedTuple):
    notes: list[ProjectNow]
    """Project notes first. Finished notes are left out."""
    inbox: list[InboxLine]


def repository_memory(vault: Vault, key: str) -> RepositoryMemory:
    notes = [note for note in tied_notes(vault, key, MAX_NOTES) if note.status != "done"]
    notes.sort(key=lambda note: (note.type != "project", not is_active(note), note.file))
    lines = read_inbox(vault).lines if is_inside(vault.root, vault.root / INBOX) else ()
    name = slug(project_name(key))
    return RepositoryMemory(
        [_project_now(vault, note) for note in notes],
        [line for line in lines if line.project and slug(line.project) == name],
    )


def _project_now(vault: Vault, note: Note) -> ProjectNow:
    as_of, days = now_date(note), vault.house.caps.stale_days
    return ProjectNow(
        file=note.file,
        title=note.title,
        now=[line.text for line in note.section_lines(NOW)],
        never_drift=[line.text for line in note.section_lines(NEVER_DRIFT)],
        as_of=as_of,
        stale=is_stale(active=is_active(note), as_of=as_of, today=clock.today(), stale_days=days),
    )
