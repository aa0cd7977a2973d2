"""The standing audit: notes that nobody has checked, and work that has no note."""

from collections import Counter
from datetime import timedelta

from muster.base import clock
from muster.base.project import project_name
from muster.base.text import count
from muster.history.store import Session, history_db, sessions
from muster.night.stage import Night
from muster.triage.now_checks import last_queued, queue_checks
from muster.vault.catalog import notes_of, read_catalog

CHECKS_A_MONTH = 5
ACTIVE = timedelta(days=30)


def explore(night: Night) -> str:
    vault = night.vault()
    night.unless_dry("look for Now blocks to check and projects with no note")
    last, today = last_queued(night.home), clock.today()
    if last and last.astimezone().date().replace(day=1) == today.replace(day=1):
        said = "this month's checks were queued before"
    else:
        queued = queue_checks(night.home, vault, CHECKS_A_MONTH)
        night.findings += [f"Check {file} against its newest sessions" for file in queued]
        said = f"{count(len(queued), 'Now block')} queued"

    catalog = read_catalog(vault)
    active = Counter(session.project for session in recent_sessions(night) if session.project)
    unnoted = [(key, n) for key, n in active.most_common() if not notes_of(catalog, key)]
    night.findings += [
        f"{project_name(key)} has {count(n, 'session')} in {ACTIVE.days} days, and no note"
        for key, n in unnoted
    ]
    return f"{said}; {count(len(unnoted), 'active project')} with no note"


def recent_sessions(night: Night) -> list[Session]:
    if not night.home.history_db.exists():
        return []
    with history_db(night.home) as db:
        return [session for session in sessions(db) if clock.age(session.ended) <= ACTIVE]
