"""A managed note's Now block: how fresh it is, and what the log has learned since."""

from datetime import date

from muster.vault.dates import Dated, as_of_dates, undated
from muster.vault.note import LOG, NOW, Note, NoteLine


def now_date(note: Note) -> date | None:
    """The newest "as of" date in the block or its heading."""
    return max((dated.day for dated in _dates(note) if dated.day), default=None)


def date_problem(note: Note) -> str:
    """Why a date in the block could not be read, if one could not."""
    return next((dated.problem for dated in _dates(note) if dated.problem), "")


def _dates(note: Note) -> list[Dated]:
    section = note.section(NOW)
    texts = [section.heading.text, *(line.text for line in section.lines)] if section else []
    return as_of_dates("\0".join(texts))


def is_active(note: Note) -> bool:
    """Areas, people and hubs need no status: they count as active once they have a Now block."""
    if not note.type:
        return False
    if note.status:
        return note.status == "active"
    if note.section(NOW) is None:
        return False
    if "status" not in note.document.text.lower():
        return True
    from muster.vault.own_status import labelled_state  # slow to load, for a session's start

    return labelled_state(note) in ("", "active")


def is_stale(*, active: bool, as_of: date | None, today: date, stale_days: int) -> bool:
    """A date from the future proves nothing. Tomorrow's is today's in another time zone."""
    return active and (as_of is None or not -1 <= (today - as_of).days <= stale_days)


def newer_facts(note: Note, since: date | None = None) -> list[NoteLine]:
    """The dated lines under `## Log` that are later than the Now block, newest first."""
    since = since or now_date(note) or date.min
    dated = [(day, line) for line in note.section_lines(LOG) if (day := line.day) and day > since]
    said = {undated(line.text) for line in note.section_lines(NOW)} if dated else set()
    dated.sort(key=lambda pair: pair[0])
    return [line for _, line in reversed(dated) if undated(line.fact) not in said]
