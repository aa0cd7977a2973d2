"""The standing audit: a fresh date is no proof, so a few Now blocks are checked each month."""

from datetime import datetime

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count as counted
from muster.decisions.record import Answer, answers, decide, latest
from muster.triage.now_answers import NOW_BLOCK, QUEUED
from muster.vault.folder import Vault


def queue_checks(home: Home, vault: Vault, count: int = 5) -> list[str]:
    """Queue the active blocks that were looked at longest ago, until `count` are waiting."""
    from muster.vault.catalog import read_catalog

    catalog, answered, today = read_catalog(vault), latest(home, NOW_BLOCK), clock.today()
    fresh = [e for e in catalog.managed if e.has_now and e.active and not catalog.stale(e, today)]
    waiting = {file for file, answer in answered.items() if answer.answer == QUEUED}
    looked_at = {file: answer.at.timestamp() for file, answer in answered.items()}
    fresh.sort(key=lambda e: (e.file not in waiting, looked_at.get(e.file, 0), not e.tie, e.as_of))
    files = [entry.file for entry in fresh[:count]]
    if files:
        queued = [Answer(NOW_BLOCK, file, QUEUED) for file in files]
        summary = f"Queued {counted(len(files), 'Now block')} to check"
        decide(home, summary, *queued, by_person=False)
    return files


def last_queued(home: Home) -> datetime | None:
    return max((one.at for one in answers(home, NOW_BLOCK) if one.answer == QUEUED), default=None)
