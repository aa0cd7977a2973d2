"""Of two lines that disagree, search shows both, the newer first."""

from datetime import date

from muster.vault.dates import undated
from muster.vault.folder import INBOX
from muster.vault.note import NoteLine
from muster.vault.search.line_scores import RankedLine

LOOKED_AT = 20


def newest_first(ranked: list[RankedLine], shown: int) -> list[RankedLine]:
    dated = [line for line in ranked[:LOOKED_AT] if _day(line)[0] != date.min]
    for new in sorted(dated, key=_day):
        older = (old for old in ranked[:shown] if _day(old) < _day(new) and _disagree(new, old))
        if old := next(older, None):
            at = min(ranked.index(old), ranked.index(new))
            rest = [line for line in ranked if line not in (new, old)]
            ranked = [*rest[:at], new, old, *rest[at:]]
    return ranked


def _day(line: RankedLine) -> tuple[date, int]:
    """What waits in the inbox is the newest of all. On one day, a later line is newer."""
    written = NoteLine(line.line, line.text)
    day = date.max if line.file == INBOX else written.as_of or written.day
    return (day, line.line) if day else (date.min, 0)


def _disagree(new: RankedLine, old: RankedLine) -> bool:
    from muster.vault.meaning.comparing import clash  # most questions meet no dated line

    found = clash(undated(new.text), old.text, about=old.file[:-3], invariant=True)
    return found is not None and (found.sure or new.file == INBOX)
