"""What a note says is true now, in a Now block or its own form, and the edits that renew it."""

from datetime import date

from muster.base.change import Change
from muster.vault import note_edits, own_status_edits
from muster.vault.folder import Vault
from muster.vault.note import NEED_STATUS, NOW, STATUSES, Note
from muster.vault.note_edits import replace_now_line as replace_now_line
from muster.vault.note_edits import set_status
from muster.vault.now_block import newer_facts as newer_facts
from muster.vault.now_block import now_date as now_date
from muster.vault.own_status import own_status as own_status
from muster.vault.own_status import status_section as status_section
from muster.vault.restructure import restructure as restructure


def in_own_form(note: Note) -> bool:
    """Only a note whose fields are Muster's is given a Now block, which has them checked."""
    if not note.type or note.section(NOW):
        return not note.type
    fits = note.status in STATUSES or not (note.status or note.type in NEED_STATUS)
    return not fits or status_section(note) is not None


def now_text(note: Note) -> str:
    return own_status_edits.status_text(note) if in_own_form(note) else note_edits.now_text(note)


def confirm_now(note: Note, today: date) -> Change:
    if note.type and (note.section_lines(NOW) or not own_status(note)):
        return note_edits.confirm_now(note, today)
    return own_status_edits.confirm_status(note, today)


def rewrite_now(vault: Vault, note: Note, text: str, today: date) -> list[Change]:
    rewrite = own_status_edits.rewrite_status if in_own_form(note) else note_edits.rewrite_now
    return rewrite(vault, note, text, today)


def park_note(note: Note) -> Change:
    if note.type and (note.status or not own_status(note)):
        return set_status(note, "parked")
    return own_status_edits.park_status(note)
