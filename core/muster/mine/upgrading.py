"""What an upgrade does to text that is already stored."""

import sqlite3

from muster.base.code_version import code_version
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.history import redacting_again, store


def was_upgraded(home: Home) -> bool:
    """Whether stored history has yet to be redacted with this version's patterns."""
    with store.history_db(home) as db:
        return not redacting_again.is_current(db) and store.revision(db) > 0


def redact_again(db: sqlite3.Connection) -> None:
    """One copy of history.db. For the one in use, hold the import lock."""
    if not redacting_again.is_current(db):
        from muster.detect.findings import drop_quotes

        redacting_again.redact_stored(db, drop_quotes)


def redact_all_again(home: Home, db: sqlite3.Connection) -> None:
    """The history in use, and the decisions. Hold the import lock."""
    redact_again(db)
    if not store.recall(db, done := f"decisions redacted {code_version('muster.base.redact')}"):
        if home.decisions_db.exists():
            from muster.mine.redacting_decisions import redact_decisions

            try:
                if not redact_decisions(home):
                    return
            except MusterError:  # a damaged record has its own alarm, and must not stop an import
                return
        store.remember(db, done, "yes")
