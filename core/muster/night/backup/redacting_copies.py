"""After an upgrade, redacting the snapshots of history and the copies that were set aside."""

import sqlite3

from muster.base.database import FORMAT
from muster.base.home import Home
from muster.history.roll import opened_as_it_is
from muster.mine.upgrading import redact_again
from muster.setup.snapshots import every_snapshot


def redact_copies(home: Home) -> list[str]:
    """A line on each that could not be. The caller holds the backup lock."""
    aside = home.data.glob(f"{home.history_db.name}.*")
    journals, notes = ("-wal", "-shm", "-journal"), []
    for copy in (*every_snapshot(home), *(p for p in aside if not p.name.endswith(journals))):
        try:
            with opened_as_it_is(copy) as db:
                if 0 < db.execute("PRAGMA user_version").fetchone()[0] <= FORMAT:
                    redact_again(db)
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_NOTADB:  # said elsewhere
                notes.append(f"{home.short(copy)} could not be redacted again: {error}")
    return notes
