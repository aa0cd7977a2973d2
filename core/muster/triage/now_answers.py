"""What a person can decide about a Now block. The keys and `muster now` both come here."""

from datetime import date

from muster.base import clock
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.decisions.record import Answer, decide
from muster.vault import now_blocks
from muster.vault.folder import Vault, configured_vault, history_file
from muster.vault.note import LOG, Note
from muster.vault.now_blocks import newer_facts, now_date

NOW_BLOCK = "now"
"""The kind of these answers. Their item is the note's file, as `item_of` names it."""
QUEUED, MOVED = "queued", "moved"


def item_of(vault: Vault, file: str) -> str:
    """Outside the vault it is the whole path, since every memory bank has a progress.md."""
    return file if vault == configured_vault(vault.home) else str(vault.root / file)


def restructure(vault: Vault, note: Note, changes: list[Change]) -> str:
    message = f"Restructured {note.file}; the old text is in {history_file(note.file)}"
    return _record(vault, note, "restructured", message, changes)


def still_true(vault: Vault, note: Note) -> str:
    today = clock.today()
    changes = [now_blocks.confirm_now(note, today)]
    return _record(vault, note, "true", f"{note.title}: still true, as of {today}", changes)


def rewrite(vault: Vault, note: Note, text: str) -> str:
    if text.strip() == now_blocks.now_text(note).strip():
        raise MusterError(
            "Nothing was changed", hint="If it is all still true, confirm it instead."
        )
    changes = now_blocks.rewrite_now(vault, note, text, clock.today())
    what = "status" if now_blocks.in_own_form(note) else "Now"
    return _record(vault, note, "rewritten", f"{note.title}: {what} rewritten", changes)


def park(vault: Vault, note: Note) -> str:
    changes = [now_blocks.park_note(note)]
    return _record(vault, note, "parked", f"{note.title}: parked", changes)


def move_up(vault: Vault, note: Note, fact: int, line: int, since: date | None = None) -> str:
    """Put the Log fact on line `fact` in place of the Now line `line`."""
    changes = move_up_changes(vault, note, fact, line)
    after = note.after(changes[-1])
    # The block now carries the fact's date, which must not hide the other facts of that time.
    since = since or now_date(note) or date.min
    waiting = {"since": str(since), "as_of": str(now_date(after))}
    message = f"{note.title}: moved up; the old line is in its history"
    answer = Answer(
        NOW_BLOCK, item_of(vault, note.file), MOVED, waiting if newer_facts(after, since) else {}
    )
    return decide(vault.home, message, answer, changes=changes).summary


def move_up_changes(vault: Vault, note: Note, fact: int, line: int) -> list[Change]:
    logged = next((one for one in note.section_lines(LOG) if one.number == fact), None)
    if logged is None or logged.day is None:
        raise MusterError(
            f"{note.file}:{fact} is not a dated line under ## Log",
            hint="`muster now show NOTE` numbers them.",
        )
    return now_blocks.replace_now_line(vault, note, line, logged.fact, logged.day)


def facts_since(answer: Answer | None, as_of: date | None) -> date | None:
    """The day after which facts still wait, when some were passed over in moving one up."""
    if answer and answer.answer == MOVED and answer.detail.get("as_of") == str(as_of):
        return date.fromisoformat(answer.detail["since"])
    return None


def _record(vault: Vault, note: Note, answer: str, message: str, changes: list[Change]) -> str:
    given = Answer(NOW_BLOCK, item_of(vault, note.file), answer)
    return decide(vault.home, message, given, changes=changes).summary
