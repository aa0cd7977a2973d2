"""What a front end does around the items: bring history up to date, and undo."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from muster.base.home import Home
from muster.base.locks import Busy, locked
from muster.base.text import count
from muster.decisions.record import redo, undo
from muster.history.store import history_db, totals

if TYPE_CHECKING:
    from muster.base.workers import Workers


def head_start(home: Home) -> "Workers | None":
    """Before a first import, workers that load their code while the app loads its own."""
    if home.history_db.exists():
        return None
    from muster.base.workers import Workers

    workers = Workers()
    workers.start()
    workers.load("muster.history.log_reading", "muster.detect.scan", "msgspec")
    return workers


def import_logs(
    home: Home,
    progress: Callable[[int, int], None] | None = None,
    on_findings: Callable[[], object] | None = None,
    started: "Workers | None" = None,
) -> str:
    """Read new logs, and say in a line what came of it; nothing when there was nothing new."""
    from muster.mine.mining import mine

    with history_db(home) as db:
        before = totals(db).human_messages
    try:
        with locked(home, "import", wait=0):
            pass  # `mine` would wait for its turn; a person at the review should not
        mined = mine(home, (), progress, on_findings, started)
    except Busy:
        return "Another import is running; showing what is stored so far."
    news = []
    if new := mined.human_messages - before:
        news.append(f"Read {count(new, 'new message')}; {count(mined.sessions, 'session')} in all.")
    if mined.skipped_records or mined.unreadable_files:
        records = count(mined.skipped_records, "damaged record")
        news.append(
            f"{records}, {count(mined.unreadable_files, 'unreadable file')}: see muster doctor."
        )
    return " ".join(news)


def check_instructions(home: Home, cancelled: Callable[[], bool]) -> bool:
    """Check each active project's instruction files, and say whether the findings changed."""
    from muster.instructions.last_checks import check_projects, keep_checks

    checks = {}
    for project, check in check_projects(home):
        if cancelled():
            return False
        checks[project] = check
    return keep_checks(home, checks)


def take_back(home: Home) -> tuple[str, str | None]:
    """Undo the last decision. Returns what to say, and the item that it was about."""
    if (undone := undo(home)) is None:
        return "Nothing to undo.", None
    return f"Undone: {undone.summary}", undone.answers[0].item if undone.answers else None


def make_again(home: Home) -> str:
    """Redo the last undone decision. Returns what to say."""
    return f"Redone: {redone.summary}" if (redone := redo(home)) else "Nothing to redo."
